"""One direction of a memory in a gateway's RAM, with an inverted index of its sources."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_gateway.memories.pairs import Pair, decode_pair, key_of
from motet_shared.languages.base import Language
from motet_shared.memory import MAX_SEGMENTS, Segment
from motet_shared.text.spans import MASK

Postings = NDArray[np.int64]
"""Sorted. Each holds a term in its high half, and in its low half a row that has the term."""

_WORD_ORDERS, _CHARACTER_ORDERS = (1, 2, 3), (2, 3, 5)
_ROWS_PER_TERM = 48
"""Only the newest rows of a term are read, so a search takes as long in any size of memory."""
_CANDIDATES = 48
_DECAY = 0.5
"""What is left of a term's worth once a chosen segment has it (Biçici and Yuret 2011)."""
_MAX_RECENT_POSTINGS, _MAX_DEAD_ROWS = 200_000, 1000
_CHUNK_PAIRS = 10_000
_ROW, _TERM = (1 << 32) - 1, (1 << 31) - 1
_MULTIPLIER = -0x61C8864680B583EB
_PLACEHOLDER = re.compile("<[a-z]+>")


class _Tables(NamedTuple):
    """Replaced whole, so that one thread can update the index while another reads it."""

    settled: Postings
    recent: Postings
    numbers: NDArray[np.int32]
    """Which of its pair's segments each row is."""
    sizes: NDArray[np.float32]
    """How many terms each row has. It is infinite for a deleted row."""


class MemoryIndex:
    """A pair takes a row for each of its segments, and at least one. Newer pairs come later."""

    def __init__(self, source: Language) -> None:
        self._source = source
        self._records: list[bytes | None] = []
        none = np.empty(0, np.int64)
        self._tables = _Tables(none, none, np.empty(0, np.int32), np.empty(0, np.float32))
        self._dead_rows = 0

    def update(self, records: Mapping[str, bytes | None]) -> None:
        """Adds or replaces pairs by id, and deletes where a record is None."""
        settled, recent, numbers, sizes = self._tables
        dead = [row for key in records for row in self._rows_of_pair(key)] if len(sizes) else []
        added = sorted(filter(None, records.values()), key=lambda each: decode_pair(each).added)
        chunks = (added[at : at + _CHUNK_PAIRS] for at in range(0, len(added), _CHUNK_PAIRS))
        parts = [(recent, numbers, sizes), *map(self._append, chunks)]
        recent, numbers, sizes = map(np.concatenate, zip(*parts, strict=True))
        del parts
        sizes[dead] = np.inf
        self._dead_rows += len(dead)
        if len(recent) > _MAX_RECENT_POSTINGS or self._dead_rows > _MAX_DEAD_ROWS:
            settled, recent = np.concatenate((settled, recent)), recent[:0].copy()
            if self._dead_rows:
                settled, self._dead_rows = settled[np.isfinite(sizes)[settled & _ROW]], 0
            settled.sort()
        recent.sort()
        self._tables = _Tables(settled, recent, numbers, sizes)
        for row in dead:
            self._records[row] = None

    def pairs(self) -> Iterator[Pair]:
        """Newest first."""
        return self._pairs_in(np.flatnonzero(self._tables.numbers == 0)[::-1].tolist())

    def find(self, pair_id: str) -> Pair | None:
        return next((each for each in self.with_key(key_of(pair_id)) if each.id == pair_id), None)

    def with_key(self, key: int) -> Iterator[Pair]:
        """The pairs with one of `exact_keys`, newest first. A few others may be among them."""
        return self._pairs_in(self._rows_with(key))

    def nearest(self, tokens: Sequence[str]) -> list[tuple[str, Segment]]:
        """Segments that are like a sentence and together cover it, each with its pair's id."""
        settled, recent, numbers, sizes = self._tables
        terms = np.unique(self._postings([" ".join(tokens)]))
        found = [_look_up(each, terms) for each in (settled, recent) if len(each)]
        if not found:
            return []
        counts = sum(each[0] for each in found)
        owners, rows = (np.concatenate([each[at] for each in found]) for at in (1, 2))
        worths = np.log((len(sizes) + 1) / (counts + 0.5))
        rows, places = np.unique(rows, return_inverse=True)
        discounts = 1 / np.sqrt(sizes[rows] + len(terms))
        best = (-np.bincount(places, worths[owners]) * discounts).argsort()[:_CANDIDATES]
        shared = np.zeros((len(rows), len(terms)), np.bool_)
        shared[places, owners] = True
        chosen = rows[best[_covering(shared[best], discounts[best], worths)]].tolist()
        pairs = ((row, decode_pair(record)) for row in chosen if (record := self._records[row]))
        return [(pair.id, pair.segments[numbers[row]]) for row, pair in pairs if pair.segments]

    def _append(
        self, records: Sequence[bytes]
    ) -> tuple[Postings, NDArray[np.int32], NDArray[np.float32]]:
        """Gives the records their rows, and returns what the tables need for them."""
        first, sources, numbers, keyed = len(self._records), list[str](), list[int](), list[int]()
        for record in records:
            pair, row = decode_pair(record), len(self._records)
            keyed += [(key & _TERM) << 32 | row for key in (key_of(pair.id), *pair.keys)]
            own = [segment.source for segment in pair.segments] or [""]
            sources += own
            numbers += range(len(own))
            self._records += [record] * len(own)
        postings = np.sort(self._postings(sources))
        postings = postings[np.diff(postings, prepend=-1) != 0]
        sizes = np.bincount(postings & _ROW, minlength=len(sources)).astype(np.float32)
        return np.append(postings + first, keyed), np.array(numbers, np.int32), sizes

    def _postings(self, sources: Sequence[str]) -> Postings:
        """The n-grams of each source, unsorted. Characters do not depend on segmentation."""
        if self._source.spaced:
            rows: Sequence[Sequence[object]] = (
                words := [each.encode().split() for each in sources]
            )
            units = chain.from_iterable((b"", *each, b"") for each in words)
            symbols, orders = np.fromiter(map(zlib.crc32, units), np.int64), _WORD_ORDERS
        else:
            rows = texts = [_PLACEHOLDER.sub(MASK, each).replace(" ", "") for each in sources]
            encoded = "".join([f"\0{each}\0" for each in texts]).encode("utf-32-le")
            symbols, orders = np.frombuffer(encoded, "<u4").astype(np.int64), _CHARACTER_ORDERS
        owners = np.arange(len(rows)).repeat([len(each) + 2 for each in rows])
        hashes, postings = symbols * _MULTIPLIER, []
        for order in range(1, orders[-1] + 1):
            if order in orders:
                own = owners[: len(hashes)]
                is_kept = (own == owners[order - 1 :]) & (hashes != 0)  # 0 is the padding alone
                postings.append((hashes & _TERM << 32 | own)[is_kept])
            hashes = (hashes[:-1] + symbols[order:]) * _MULTIPLIER
        return np.concatenate(postings)

    def _rows_with(self, key: int) -> Iterator[int]:
        tables, term = self._tables, (key & _TERM) << 32
        for postings in (tables.recent, tables.settled):
            start, end = postings.searchsorted((term, term | _ROW)).tolist()
            yield from (int(each) & _ROW for each in postings[start:end][::-1])

    def _rows_of_pair(self, pair_id: str) -> range:
        for row in self._rows_with(key_of(pair_id)):
            record = self._records[row]
            if record and (pair := decode_pair(record)).id == pair_id:
                first = row - int(self._tables.numbers[row])
                return range(first, first + max(len(pair.segments), 1))
        return range(0)

    def _pairs_in(self, rows: Iterator[int] | list[int]) -> Iterator[Pair]:
        return map(decode_pair, filter(None, map(self._records.__getitem__, rows)))


def _look_up(postings: Postings, terms: Postings) -> tuple[Postings, Postings, Postings]:
    """How many rows have each term, and for the newest of them the term's place and the row."""
    starts, ends = postings.searchsorted(terms), postings.searchsorted(terms | _ROW)
    taken = np.minimum(ends - starts, _ROWS_PER_TERM)
    owners = np.arange(len(terms)).repeat(taken)
    places = np.arange(len(owners)) + (ends - taken.cumsum())[owners]
    return ends - starts, owners, postings[places] & _ROW


def _covering(
    shared: NDArray[np.bool_], discounts: NDArray[np.float32], worths: NDArray[np.float64]
) -> list[int]:
    """Chooses candidates one by one, each time the one whose terms are still worth the most."""
    values, decays, chosen = shared * discounts[:, None], np.where(shared, _DECAY, 1), []
    for _ in range(min(MAX_SEGMENTS, int(np.count_nonzero(discounts)))):
        chosen.append(best := int(values.dot(worths).argmax()))
        values[best], worths = -1, worths * decays[best]
    return chosen
