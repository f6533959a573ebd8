"""A real master, replica and Sentinel."""

import asyncio
import time
from contextlib import ExitStack, aclosing, suppress
from itertools import count
from types import SimpleNamespace

import pytest

from motet_gateway.store import Delete, Put, open_store
from motet_gateway.store.redis import scrubbing
from motet_shared.errors import UnavailableError
from tests.gateway.store.test_faults import failure
from tests.gateway.store.test_scrubbing import SECRET, on_disk
from tests.stores import durable_redis, free_port

pytestmark = pytest.mark.anyio


@pytest.fixture
def group(tmp_path_factory):
    folder, (master_port, replica_port, port) = (
        tmp_path_factory.mktemp("ha"),
        [free_port() for _ in range(3)],
    )
    common = ["--bind", "127.0.0.1", "--repl-diskless-sync-delay", 0]
    common += ["--repl-diskless-load", "swapdb", "--user", "motet", "on", ">p@ss", "~*", "+@all"]
    (config := folder / "sentinel.conf").write_text(
        f"sentinel monitor store 127.0.0.1 {master_port} 1\n"
        "sentinel down-after-milliseconds store 1000\n"
        "sentinel failover-timeout store 3000\n"
        "user watcher on >other +@all\n"
    )
    with ExitStack() as stack:

        def start(name, *options, **more):
            return stack.enter_context(durable_redis(folder / name, *options, **more))

        master = start("m", *common, "--port", master_port)
        replica = start(
            "r", *common, "--port", replica_port, "--replicaof", "127.0.0.1", master_port
        )
        wait_until(lambda: replica.call("INFO")["master_link_status"] == "up")
        sentinel = start("s", "--sentinel", "--bind", "127.0.0.1", "--port", port, config=config)
        wait_until(lambda: "'ok'" in repr(sentinel.call("SENTINEL", "REPLICAS", "store")))
        url = f"redis+sentinel://motet:p%40ss@127.0.0.1:{port}/store/1"
        yield SimpleNamespace(**locals())


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("cause", ["crash", "command"])
async def test_a_failover_loses_no_acknowledged_write(group, cause):
    acknowledged = set()
    async with aclosing(open_store(group.url)) as store, asyncio.timeout(90):
        for number in count():
            if number == 20 and cause == "crash":
                group.master.kill()
            elif number == 20:
                group.sentinel.call("SENTINEL", "FAILOVER", "store")
            with suppress(UnavailableError):
                await store.write([Put("t", {str(number): b""})])
                acknowledged.add(str(number))
                is_promoted = group.replica.call("INFO")["role"] == "master"
                if is_promoted and await store.size("t") > len(acknowledged) - 1 >= 60:
                    break
            await asyncio.sleep(0.005 if str(number) in acknowledged else 0.1)
    async with aclosing(open_store(group.replica.url + "?db=1")) as promoted:
        assert acknowledged <= set(await promoted.items("t"))


async def test_sentinel_in_everyday_use(group, monkeypatch):
    monkeypatch.setattr(scrubbing, "DELAY_SECONDS", 0)
    url = group.url + "?sentinel_username=watcher&sentinel_password="
    assert "Sentinel refused the password" in await failure(url + "wrong")
    assert "no master of that name" in await failure(group.url.replace("/store/", "/other/"))
    assert "is a Sentinel's" in await failure(group.sentinel.url)
    assert "not a Sentinel's" in await failure(
        url.replace(f":{group.port}", f":{group.master_port}").partition("?")[0]
    )

    async with aclosing(open_store(url + "other")) as store, asyncio.timeout(30):
        await store.write([Put("t", {"k": SECRET, "kept": b""})])
        await store.restore([record async for record in store.snapshot()])
        assert await asyncio.gather(*(store.size("t") for _ in range(120))) == [2] * 120
        await store.write([Delete("t", "k")])
        while SECRET in on_disk(group.folder):  # which has the replica's files too
            await store.scrub()
            await asyncio.sleep(0.02)
        group.sentinel.kill()
        monkeypatch.setattr("motet_gateway.store.redis.servers._ASK_SECONDS", 0)
        assert await store.swap("t", "kept", b"", b"without Sentinel")
    assert "none of the store's Sentinels" in await failure(group.url)
