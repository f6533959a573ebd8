"""A store that is full, restricted or wrongly set up works where it can, and else says why."""

import sys
from contextlib import aclosing
from pathlib import Path

import pytest

from motet_gateway.store import Put, open_store
from motet_gateway.store.glossaries import Glossaries
from motet_gateway.store.keys import Keys
from motet_gateway.store.owners import KEYLESS
from motet_shared.errors import UnavailableError
from tests.stores import durable_redis, free_port, run_on_small_disk

pytestmark = pytest.mark.anyio

WRITE = [Put("t", {"k": b"private"})]


def as_user(server, rules, password="right"):
    server.call("ACL", "SETUSER", "motet", "on", ">right", *rules.split())
    return server.url.replace("//", f"//motet:{password}@")


async def failure(address):
    async with aclosing(open_store(address)) as store:
        with pytest.raises(UnavailableError) as raised:
            await store.write(WRITE)
    assert "private" not in str(raised.value)
    return str(raised.value)


def test_sqlite_deletes_on_a_full_disk(tmp_path):
    script = Path(__file__).with_name("full_disk.py")
    ran = run_on_small_disk(tmp_path, "12m", sys.executable, script, tmp_path)
    assert ran.returncode == 0, ran.stderr
    assert "disk is full" in ran.stdout


async def test_a_full_redis_is_read_backed_up_and_deleted_from(server):
    async with aclosing(open_store(server.url)) as store:
        await Glossaries(store).save(KEYLESS, "tea", {"茶": "Oolong"})
        await Keys(store).create("app")
    server.call("CONFIG", "SET", "maxmemory", 1)
    assert "is full" in await failure(server.url)
    async with aclosing(open_store(server.url)) as store:
        assert await Glossaries(store).find(KEYLESS, "tea")
        assert "Oolong" in repr([record async for record in store.snapshot()])
        assert await Glossaries(store).delete(KEYLESS, "tea")
        await Keys(store).revoke("app")
        assert await Keys(store).by_digest() == {}


async def test_it_needs_no_dangerous_command(server, caplog):
    async with aclosing(open_store(as_user(server, "~motet:* +@all -@dangerous"))) as store:
        await store.write(WRITE)
        await store.restore([record async for record in store.snapshot()])
        assert await store.get("t", "k") == b"private"
        await store.scrub()
        await store.scrub()
    assert caplog.text.count("allow INFO and BGREWRITEAOF") == 1


@pytest.mark.parametrize("rules", ["~other:* +@all", "~* +@all -eval", "~* +@all -hset"])
async def test_an_acl_that_forbids_too_much_is_named(server, rules):
    assert "does not allow" in await failure(as_user(server, rules))


async def test_a_wrong_or_missing_password_is_named(server):
    assert "password" in await failure(as_user(server, "~* +@all", "wrong"))
    server.call("CONFIG", "SET", "requirepass", "right")
    assert "password" in await failure(server.url)


async def test_a_replica_and_a_wrong_database_are_named(server):
    assert "no database of that number" in await failure(server.url + "?db=99")
    with durable_redis(server.folder / "r", "--bind", "127.0.0.1", "--port", port := free_port()):
        server.call("REPLICAOF", "127.0.0.1", port)
        assert "is a replica" in await failure(server.url)


async def test_a_cluster_is_named_with_or_without_info(tmp_path_factory):
    options = ["--cluster-enabled", "yes", "--bind", "127.0.0.1", "--cluster-port", free_port()]
    with durable_redis(tmp_path_factory.mktemp("redis"), *options) as server:
        for address in server.url, as_user(server, "~* +@all -info"):
            assert "is a Cluster" in await failure(address)
