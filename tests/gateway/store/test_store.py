"""One suite for both stores, then what can go wrong with each."""

import asyncio
import signal
import sqlite3
import subprocess
import sys
from contextlib import aclosing, closing

import pytest
import redis

from motet_gateway.store import Delete, Drop, Put, open_store
from motet_shared.errors import InputError, UnavailableError

pytestmark = pytest.mark.anyio


async def test_an_unknown_table_is_empty(store):
    await store.write([])
    await store.write([Put("t", {}), Delete("t", "k"), Drop("t")])
    assert (await store.get("t", "k"), await store.items("t"), await store.size("t")) == (
        None,
        {},
        0,
    )


async def test_changes_apply_in_order_and_to_their_own_table(store):
    odd = "'键\" *\0"
    await store.write([Put("t", {"gone": b"1"}), Put("other", {"a": b"0"}), Drop("t")])
    await store.write([Put("t", {"a": b"1", "b": b"2", odd: b"\0\xff"}), Delete("t", "b")])
    await store.write([Put("t", {"a": b""})])
    assert await store.items("t") == {"a": b"", odd: b"\0\xff"}
    assert (await store.get("t", "a"), await store.size("t")) == (b"", 2)
    assert await store.items("other") == {"a": b"0"}


async def test_a_large_table_is_read_whole(store):
    entries = {str(number): b"%d" % number for number in range(5000)}
    await store.write([Put("t", entries), Put("u", {"k": b""})])
    assert await store.items("t") == entries
    assert sorted(await store.tables()) == ["t", "u"]


async def test_a_table_expires(store):
    await store.write([Put("brief", {"k": b"1"}, 0.05), Put("lasting", {"k": b"1"}, 60)])
    await asyncio.sleep(0.1)
    assert await store.get("brief", "k") is None
    await store.write([Put("brief", {"new": b"2"})])
    assert await store.items("brief") == {"new": b"2"}
    assert await store.get("lasting", "k") == b"1"


async def test_of_rival_swaps_one_wins(store, address):
    async with aclosing(open_store(address)) as rival:
        for old, new in ((None, b""), (b"", b"x")):
            swaps = [each.swap("t", "k", old, new) for each in (store, rival) * 5]
            assert sum(await asyncio.gather(*swaps)) == 1
            assert await store.get("t", "k") == new
    assert not await store.swap("t", "missing", b"", b"x")


async def test_counts_are_shared_and_exact(store, address):
    async with aclosing(open_store(address)) as rival:
        windows = await asyncio.gather(*(each.count("c", 2, 60) for each in (store, rival) * 60))
    assert sorted(window.total for window in windows) == list(range(2, 241, 2))
    assert all(0 < window.seconds_left <= 60.001 for window in windows)


async def test_a_counter_ends(store):
    await store.count("c", 5, 0.05)
    await asyncio.sleep(0.1)
    assert (await store.count("c", 1, 60)).total == 1


async def test_a_write_outlives_its_process(store, address):
    script = """
import asyncio, os, sys
from motet_gateway.store import Put, open_store

async def write_and_die():
    await open_store(sys.argv[1]).write([Put("t", {"k": b"kept"})])
    os.kill(os.getpid(), 9)

asyncio.run(write_and_die())
"""
    assert subprocess.run([sys.executable, "-c", script, address]).returncode == -signal.SIGKILL
    assert await store.get("t", "k") == b"kept"


async def test_a_write_outlives_its_redis(server):
    async with aclosing(open_store(server.url)) as store:
        await store.write([Put("t", {"k": b"kept"})])
        server.kill()
        with pytest.raises(UnavailableError, match="did not answer"):
            await store.write([Put("t", {"k": b"lost"})])
        server.start()
        assert await store.get("t", "k") == b"kept"


async def test_a_hung_redis_is_unavailable(server):
    server.process.send_signal(signal.SIGSTOP)
    async with aclosing(open_store(server.url)) as store:
        with pytest.raises(UnavailableError, match="did not answer"):
            await store.get("t", "k")


async def test_another_format_is_refused(store, address):
    await store.size("t")
    if address.startswith("unix:"):
        with redis.Redis.from_url(address) as client:
            client.set("motet:store:format", 99)
    else:
        with closing(sqlite3.connect(address)) as database:
            database.execute("PRAGMA user_version = 99")
    async with aclosing(open_store(address)) as later:
        with pytest.raises(UnavailableError, match="format 99"):
            await later.size("t")


async def test_a_file_of_another_kind_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("These are not tables. " * 10)
    async with aclosing(open_store(str(path))) as store:
        with pytest.raises(UnavailableError, match="not a database"):
            await store.write([Put("t", {"k": b""})])
    assert path.read_text() == "These are not tables. " * 10


async def test_the_file_is_private(tmp_path):
    async with aclosing(open_store(str(tmp_path / "store"))) as store:
        await store.size("t")
    assert (tmp_path / "store").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "address", ["http://127.0.0.1", "redis://127.0.0.1:port", "redis+sentinel://127.0.0.1"]
)
def test_a_bad_address_is_refused(address):
    with pytest.raises(InputError, match="not usable"):
        open_store(address)
