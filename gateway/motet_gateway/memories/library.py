"""The memories of one store, for routes and commands. It keeps an index of those in use."""

import asyncio
import heapq
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from motet_gateway.memories.index import MemoryIndex
from motet_gateway.memories.pairs import (
    analyser,
    check_pairs,
    decode_pair,
    encode_pairs,
)
from motet_gateway.store import Store
from motet_gateway.store.backup import last_restore
from motet_gateway.store.memories import Header, MemoryId, MemoryStore, UnknownMemoryError
from motet_shared.languages import parse_pair, resolve_language
from motet_shared.text.markup.entities import unescape

BATCH_PAIRS = 10_000
"""So many pairs are written in one transaction."""
_IDLE_SECONDS = 6 * 3600
_MAX_HELD_BYTES = 1 << 30
"""Of records. Past it, the indexes that were used longest ago are dropped."""


def direction_of(source: str, target: str) -> str:
    """Such as zh-en, from language codes in any spelling."""
    return "-".join(parse_pair(f"{resolve_language(source)}-{resolve_language(target)}"))


@dataclass(frozen=True, slots=True)
class MemoryPair:
    id: str
    direction: str
    source: str
    target: str
    added: float
    """In seconds since 1970."""


class Added(NamedTuple):
    ids: list[str]
    replaced: int
    """How many of the pairs took the place of one with the same source."""


@dataclass
class _Held:
    """The indexes of one memory, each with the revision that it has reached."""

    header: Header
    used: float = 0.0
    indexes: dict[str, tuple[int, MemoryIndex]] = field(default_factory=dict)
    updating: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass(frozen=True, slots=True)
class OpenMemory:
    """A memory as a request found it."""

    id: MemoryId
    header: Header
    library: "MemoryLibrary"

    async def index(self, direction: str) -> MemoryIndex | None:
        """None if the memory has no pairs in that direction."""
        return await self.library.index(self, direction) if direction in self.header.sizes else None


class MemoryLibrary:
    """Every use reads the memory's header, so it sees each write that any gateway has finished."""

    def __init__(self, store: Store) -> None:
        self.stored = MemoryStore(store)
        self._held: dict[MemoryId, _Held] = {}
        """The one that was used last comes last."""
        self._writing = asyncio.Lock()  # spares this process's writers their retries
        self._store = store
        self._last_restore: bytes | None = None

    async def follow_restores(self) -> None:
        """A restore takes revisions back, so that a number could come to mean other pairs."""
        if (found := await last_restore(self._store)) != self._last_restore:
            self._last_restore = found
            self._held.clear()

    async def open(self, memory: MemoryId) -> OpenMemory:
        try:
            return OpenMemory(memory, await self.stored.header(memory), self)
        except UnknownMemoryError:
            self._held.pop(memory, None)
            raise

    async def index(self, memory: OpenMemory, direction: str) -> MemoryIndex:
        held = self._hold(memory)
        revision, index = held.indexes.get(direction, (-1, None))
        if index and revision == memory.header.revision:
            return index
        # A request that gives up leaves the index to be finished for the next.
        return await asyncio.shield(self._update(memory, held, direction))

    async def add(
        self, memory: MemoryId, direction: str, pairs: Sequence[tuple[str, str]]
    ) -> Added:
        """Makes the memory if need be. Of two pairs with one source, the later stays."""
        check_pairs(pairs)
        await self.stored.create(memory)
        ids, replaced = list[str](), 0
        for start in range(0, len(pairs), BATCH_PAIRS):
            batch = pairs[start : start + BATCH_PAIRS]
            records = await asyncio.to_thread(encode_pairs, direction, batch, time.time_ns())
            replaced += await self.write(memory, direction, records)
            ids += (key for key, _ in records)
        return Added(ids, replaced)

    async def correct(
        self, memory: MemoryId, direction: str, source: str, target: str, is_markup: bool
    ) -> str:
        """Adds one pair to a memory that exists, and returns its id."""
        if is_markup and "<" not in source + target:
            source, target, is_markup = unescape(source), unescape(target), False
        check_pairs(pairs := [(source, target)])
        records = await asyncio.to_thread(encode_pairs, direction, pairs, time.time_ns(), is_markup)
        await self.write(memory, direction, records)
        return records[0][0]

    async def write(
        self, memory: MemoryId, direction: str, records: Sequence[tuple[str, bytes]]
    ) -> int:
        """Stores what `encode_pairs` gave, and returns how many pairs that replaced."""
        distinct = dict(records)
        async with self._writing:
            replaced = await self.stored.write(memory, direction, distinct)
        return replaced + len(records) - len(distinct)

    async def remove(self, memory: MemoryId, ids: Iterable[str]) -> int:
        """Deletes pairs, and returns how many there were."""
        records, directions = dict.fromkeys(ids), (await self.stored.header(memory)).sizes
        async with self._writing:
            return sum([await self.stored.write(memory, each, records) for each in directions])

    async def delete(self, memory: MemoryId) -> None:
        await self.stored.delete(memory)
        self._held.pop(memory, None)

    async def search(
        self, memory: MemoryId, direction: str | None, text: str, start: int, count: int
    ) -> list[MemoryPair]:
        """The pairs that have a text on either side, in any case or script, newest first."""
        opened = await self.open(memory)
        directions = [each for each in opened.header.sizes if direction in (None, each)]
        found = [_with_text(await self.index(opened, each), each, text) for each in directions]
        merged = heapq.merge(*found, key=lambda pair: -pair.added)
        return await asyncio.to_thread(lambda: [*islice(merged, start, start + count)])

    async def read(self, memory: MemoryId, direction: str) -> list[tuple[str, str]]:
        """Every source with its translation, oldest first."""
        records = await self.stored.records(await self.stored.header(memory), direction)

        def texts() -> list[tuple[str, str]]:
            pairs = ((p.added, p.source, p.target) for p in map(decode_pair, records.values()))
            return [(source, target) for _, source, target in sorted(pairs)]

        return await asyncio.to_thread(texts)

    def _hold(self, memory: OpenMemory) -> _Held:
        held = self._held.pop(memory.id, None)
        if not held or held.header.salt != memory.header.salt:
            held = _Held(memory.header)
        held.header, held.used, self._held[memory.id] = memory.header, time.monotonic(), held
        return held

    async def _update(self, memory: OpenMemory, held: _Held, direction: str) -> MemoryIndex:
        async with held.updating:
            header = await self.stored.header(memory.id)  # it may have moved on during the wait
            revision, index = held.indexes.get(direction, (-1, None))
            if header.salt != memory.header.salt:
                revision, index, held = -1, None, _Held(header)
            records = await self.stored.changes(header, direction, revision) if index else None
            if not index or records is None:
                self._make_room()
                index = MemoryIndex(analyser(direction).source)
                records = {**await self.stored.records(header, direction)}
            if records:
                await asyncio.to_thread(index.update, records)
            held.indexes[direction] = header.revision, index
            return index

    def _make_room(self) -> None:
        size = sum(each.header.bytes for each in self._held.values())
        for memory, held in [*self._held.items()][:-1]:
            if size > _MAX_HELD_BYTES or held.used < time.monotonic() - _IDLE_SECONDS:
                size -= self._held.pop(memory).header.bytes


def _with_text(index: MemoryIndex, direction: str, text: str) -> Iterator[MemoryPair]:
    sides = analyser(direction)
    wanted = {each.unify(text).casefold() for each in (sides.source, sides.target)}
    for pair in index.pairs():
        both = text and f"{sides.source.unify(pair.source)}\0{sides.target.unify(pair.target)}"
        if any(each in both.casefold() for each in wanted):
            yield MemoryPair(pair.id, direction, pair.source, pair.target, pair.added / 1e9)
