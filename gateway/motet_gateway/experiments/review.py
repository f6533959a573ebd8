"""Corrections and answers with warnings, kept for the operator to review.

Nothing is kept until the operator asks. The choice is in the store, so all gateways follow it.
"""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Annotated, Literal, get_args

import msgspec

from motet_gateway.experiments.records import Answer
from motet_gateway.store import Change, Delete, Drop, Put, Store
from motet_shared.fields import FORBID_EXTRA, LazyField
from motet_shared.meaning.contracts import MeaningWarning

FORMAT = 1
MAX_KEPT = 1_000
"""Of each kind, so that a flood of warnings pushes no correction out."""
KEEP_DAYS = 7
MAX_TEXT_CHARACTERS = 2_000
REVIEW_SYNC_SECONDS = 1.0

_KEEP_SECONDS = KEEP_DAYS * 86_400
_PRUNE_SECONDS = 600
_LEFT_BY_PRUNING = MAX_KEPT * 9 // 10  # so that a full table is not read again at every sync
_MAX_PENDING = 100
_SETTINGS = f"review/v{FORMAT}", "settings"

Kind = Literal["corrections", "warnings"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True, slots=True)
class ReviewSettings:
    """What to keep for review. Turning a kind off deletes what was kept of it."""

    __pydantic_config__ = FORBID_EXTRA

    corrections: bool = False
    warnings: bool = False


@dataclass(frozen=True, slots=True)
class ReviewItem:
    id: str
    time: float
    pair: str
    source: str
    translation: Annotated[str, LazyField(description="As served. Empty if that is not known.")]
    correction: str | None = None
    warnings: tuple[MeaningWarning, ...] = ()
    is_markup: bool = False

    @property
    def is_short(self) -> bool:
        texts = self.source, self.translation, self.correction or ""
        return max(map(len, texts)) <= MAX_TEXT_CHARACTERS


class ReviewQueue:
    def __init__(self, store: Store) -> None:
        self.settings = ReviewSettings()
        self._store = store
        self._pending: dict[str, ReviewItem] = {}
        self._has_grown: set[Kind] = set()
        self._next_pruning = 0.0

    def note_warnings(
        self, pair: str, sources: Sequence[str], answer: Answer, is_markup: bool
    ) -> None:
        """The next sync writes the answers that have warnings. A source is kept only once."""
        for source, finished, warnings in zip(sources, answer.texts, answer.warnings, strict=True):
            if warnings and len(self._pending) < _MAX_PENDING:
                key = blake2b(f"{pair} {source}".encode(errors="replace"), digest_size=16)
                texts = source, finished.text, None
                item = ReviewItem(key.hexdigest(), time.time(), pair, *texts, warnings, is_markup)
                if item.is_short:
                    self._pending[item.id] = item

    def put(self, kind: Kind, items: Iterable[ReviewItem]) -> Put:
        """The table expires too, so nothing outlives its time while no gateway runs."""
        self._has_grown.add(kind)
        entries = {item.id: msgspec.json.encode(item) for item in items}
        return Put(_table(kind), entries, _KEEP_SECONDS)

    def delete(self, kind: Kind, item_id: str) -> Delete:
        return Delete(_table(kind), item_id)

    async def find(self, kind: Kind, item_id: str) -> ReviewItem | None:
        value = await self._store.get(_table(kind), item_id)
        return msgspec.json.decode(value, type=ReviewItem) if value else None

    async def read(self, kind: Kind) -> list[ReviewItem]:
        """Newest first. It deletes those that are too old or too many."""
        stored = (await self._store.items(_table(kind))).values()
        items = [msgspec.json.decode(value, type=ReviewItem) for value in stored]
        items.sort(key=lambda item: -item.time)
        kept = [item for item in items if item.time > time.time() - _KEEP_SECONDS]
        if len(kept) > MAX_KEPT:
            del kept[_LEFT_BY_PRUNING:]
        if surplus := items[len(kept) :]:
            await self._store.write([self.delete(kind, item.id) for item in surplus])
        return kept

    async def read_settings(self) -> ReviewSettings:
        value = await self._store.get(*_SETTINGS)
        self.settings = msgspec.json.decode(value or b"{}", type=ReviewSettings)
        return self.settings

    async def configure(self, settings: ReviewSettings) -> None:
        before, (table, key) = await self.read_settings(), _SETTINGS
        ended = [kind for kind in KINDS if getattr(before, kind) and not getattr(settings, kind)]
        drops: list[Change] = [Drop(_table(kind)) for kind in ended]
        await self._store.write([Put(table, {key: msgspec.json.encode(settings)}), *drops])
        self.settings = settings

    async def sync(self) -> None:
        """Takes up the operator's choice, writes what is pending, and keeps to the bounds."""
        await self.read_settings()
        pending, self._pending = self._pending, {}
        if pending and self.settings.warnings:
            await self._store.write([self.put("warnings", pending.values())])
        grown, self._has_grown = self._has_grown, set()
        if is_due := time.monotonic() >= self._next_pruning:
            self._next_pruning = time.monotonic() + _PRUNE_SECONDS
        for kind in KINDS:
            if is_due or (kind in grown and await self._store.size(_table(kind)) > MAX_KEPT):
                await self.read(kind)


def _table(kind: Kind) -> str:
    return f"review/v{FORMAT}/{kind}"
