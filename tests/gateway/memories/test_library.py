"""Two libraries on one store stand for two gateways."""

import asyncio
import random

import pytest

from motet_gateway.memories import index as index_module
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.store import Put
from motet_gateway.store import memories as stored
from motet_gateway.store.memories import MemoryId, UnknownMemoryError
from motet_gateway.store.owners import Owner
from motet_shared.errors import InputError, UnavailableError
from tests.stores import new_store

pytestmark = pytest.mark.anyio

OWN = MemoryId.of(Owner.of("key"), "menu")


@pytest.fixture(params=["sqlite", "redis"])
async def store(request, tmp_path_factory):
    async with new_store(request.param, tmp_path_factory.mktemp("store")) as store:
        yield store


async def seen(library):
    return {each.source: each.target for each in await library.search(OWN, None, "", 0, 1000)}


async def test_another_gateway_follows_any_run_of_changes(store, monkeypatch):
    monkeypatch.setattr(stored, "LOGGED_REVISIONS", 3)
    monkeypatch.setattr(index_module, "_MAX_RECENT_POSTINGS", 60)
    monkeypatch.setattr(index_module, "_MAX_DEAD_ROWS", 4)
    writer, reader, chance = MemoryLibrary(store), MemoryLibrary(store), random.Random(0)
    expected, ids = {}, {}
    for step in range(60):
        source = f"Pour the {chance.choice('abcdefgh')}ade. Then stir."
        if source in expected and chance.random() < 0.4:
            assert await writer.remove(OWN, [ids[source]]) == 1
            del expected[source]
        else:
            target = f"倒{step}。再搅。"
            [ids[source]], replaced = await writer.add(OWN, "en-zh", [(source, target)])
            assert replaced == (source in expected)
            expected[source] = target
        if chance.random() < 0.4:
            assert await seen(reader) == expected
            opened = await reader.open(OWN)
            near = (await opened.index("en-zh")).nearest(["then", "stir", "."])
            assert {key for key, _ in near} == {ids[each] for each in expected}
            assert opened.header.sizes == {"en-zh": len(expected)}


async def test_writers_at_once_lose_nothing(store):
    adding = (MemoryLibrary(store).add(OWN, "en-zh", [(f"w{at}x", "字")]) for at in range(8))
    await asyncio.gather(*adding)
    assert len(await seen(MemoryLibrary(store))) == 8


async def test_a_memory_made_again_starts_empty(store):
    writer, reader = MemoryLibrary(store), MemoryLibrary(store)
    await writer.add(OWN, "en-zh", [("Tea", "茶")])
    assert await seen(reader) == {"Tea": "茶"}
    old = await writer.stored.header(OWN)
    await writer.delete(OWN)
    assert await writer.stored.records(old, "en-zh") == {}
    await writer.add(OWN, "en-zh", [("Milk", "奶")])
    assert await seen(reader) == {"Milk": "奶"}
    with pytest.raises(UnknownMemoryError):
        await reader.open(MemoryId.of(Owner.of("another key"), "menu"))


async def test_a_refused_write_changes_nothing(store, monkeypatch):
    library = MemoryLibrary(store)
    monkeypatch.setattr(stored, "MAX_PAIRS", 2)
    await library.add(OWN, "en-zh", [("Tea", "茶")])
    for pairs, cause in (
        ([("A", "甲"), ("B", "乙")], "up to 2"),
        ([("A", "甲"), ("B", " ")], "pair 2"),
    ):
        with pytest.raises(InputError, match=cause):
            await library.add(OWN, "en-zh", pairs)
    assert await seen(library) == {"Tea": "茶"}


async def test_a_newer_format_is_refused(store):
    await store.write([Put(f"memories:{OWN.owner}", {OWN.name: b'{"format": 2}'})])
    with pytest.raises(UnavailableError, match="format 2"):
        await MemoryLibrary(store).open(OWN)
