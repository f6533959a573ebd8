"""Backups within and between both kinds of store."""

import io
import random
from contextlib import aclosing

import pytest

from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.store import Delete, Drop, Put, open_store
from motet_gateway.store.backup import restore_backup, write_backup
from motet_gateway.store.memories import MemoryId
from motet_gateway.store.owners import KEYLESS
from motet_shared.errors import InputError, UnavailableError
from tests.stores import new_store

pytestmark = pytest.mark.anyio


@pytest.fixture(params=["sqlite", "redis"], ids="to {}".format)
async def target(request, tmp_path_factory):
    async with new_store(request.param, tmp_path_factory.mktemp("target")) as store:
        yield store


async def backup_of(store):
    await write_backup(store, file := io.BytesIO())
    return file.getvalue()


async def contents(store):
    return {
        table: await store.items(table) for table in await store.tables() if table != "restores"
    }


async def test_every_table_counter_and_lifetime_comes_back(store, target):
    many = {str(number): b"%d" % number for number in range(1500)}
    odd = {"'键\" *\0": b"\0\xff", "": b""}
    await store.write([Put("a new [kind]*", odd), Put("many", many), Put("brief", odd, 600)])
    await store.count("c", 7, 600)
    await target.write([Put("earlier", odd), Put("many", odd, 600)])
    await restore_backup(target, io.BytesIO(await backup_of(store)), replace=True)
    assert await contents(target) == {"a new [kind]*": odd, "many": many, "brief": odd}
    lifetimes = {each[0]: each.seconds async for each in target.snapshot()}
    assert lifetimes["many"] is None
    assert 500 < lifetimes["brief"] <= 601 > lifetimes["c"] > 500
    assert (await target.count("c", 1, 1)).total == 8


async def test_what_expired_since_the_backup_stays_gone(target):
    await target.restore(
        [Put("gone", {"k": b""}, -1), Put("t", {"k": b""}, -1), Put("t", {"l": b""}, 60)]
    )
    assert await contents(target) == {"t": {"k": b"", "l": b""}}


async def test_a_snapshot_is_of_one_moment(store, address, target):
    chance, tables = random.Random(0), [f"t{number}" for number in range(6)]
    await store.write([Put(table, dict.fromkeys("abc", b"0")) for table in tables])
    moments, records = [await contents(store)], []
    async with aclosing(open_store(address)) as writer:
        async for record in store.snapshot():
            records.append(record)
            if len(records) < 12:
                first, second, third = chance.sample(tables, 3)
                large = {str(at): b"%d" % len(records) for at in range(300)}
                await writer.write([Put(first, large), Delete(second, "a"), Drop(third)])
                moments.append(await contents(writer))
    await target.restore(records)
    assert await contents(target) in moments


async def test_a_damaged_backup_changes_nothing(target):
    await target.write([Put("t", {"k": b"then"})])
    whole = await backup_of(target)
    await target.write([Put("t", {"k": b"now"})])
    flipped = (whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :] for at in (3, 40, 70, -6, -2))
    for damaged in (*flipped, *(whole[:end] for end in (0, 23, 50, -9, -1)), whole + b"more"):
        with pytest.raises(InputError, match=r"damaged|not a backup"):
            await restore_backup(target, io.BytesIO(damaged), replace=True)
    with pytest.raises(InputError, match="format 2"):
        await restore_backup(target, io.BytesIO(whole.replace(b"format 1", b"format 2")), True)
    with pytest.raises(InputError, match="--replace"):
        await restore_backup(target, io.BytesIO(whole))
    assert await contents(target) == {"t": {"k": b"now"}}


async def test_a_backup_that_loses_its_journal_fails_and_leaves_no_key(server):
    async with aclosing(open_store(server.url)) as store:
        await store.write([Put("t", {"k": b""})])
        await anext(overtaken := store.snapshot())
        await restore_backup(store, io.BytesIO(await backup_of(store)), replace=True)
        with pytest.raises(UnavailableError, match="run it again"):
            await anext(overtaken)
    assert server.call("DBSIZE") == 3  # the format, the table, and the mark of the restore


async def test_a_gateway_forgets_a_memory_that_was_restored_under_it(store):
    reader, writer, memory = MemoryLibrary(store), MemoryLibrary(store), MemoryId.of(KEYLESS, "m")
    await writer.add(memory, "en-zh", [("Tea", "茶")])
    taken = await backup_of(store)
    for word in "Milk", "Water":  # each is the memory's second revision
        await restore_backup(store, io.BytesIO(taken), replace=True)
        await reader.follow_restores()
        await writer.add(memory, "en-zh", [(word, "喝")])
        assert {pair.source for pair in await reader.search(memory, None, "", 0, 9)} == {
            "Tea",
            word,
        }
