"""Translated files in the durable store, where any gateway finds them until they expire.

Each has a table of its own. An index holds their owners and sizes, which are bounded.
"""

import time
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from motet_gateway.errors import HttpError
from motet_gateway.store import Change, Delete, Drop, Put, Store
from motet_gateway.store.owners import UNISSUED, Owner, digest
from motet_shared.meaning.contracts import MeaningWarning

KEEP_SECONDS = 3600

_INDEX = "files/1"
_STATE, _CONTENT = "state", "content"


class Quota(NamedTuple):
    files: int
    size: int


OWNER_QUOTA = Quota(200, 128 << 20)
UNISSUED_QUOTA = Quota(1_000, 128 << 20)
"""For all callers without an issued key, so that they leave room for those with one."""
STORE_QUOTA = Quota(2_000, 256 << 20)


class FileState(Struct, frozen=True):
    name: str
    owner: str
    status: Literal["translating", "done", "error"] = "translating"
    updated: float = 0.0
    characters: int = 0
    seconds_remaining: int | None = None
    error: str | None = None
    warnings: tuple[MeaningWarning, ...] = ()


class _Listing(Struct, frozen=True):
    owner: str
    size: int
    ends: float
    is_downloaded: bool = False


class Files:
    """A file is named by a secret that only its sender is told. The store holds its digest."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def reserve(self, secret: str, owner: str, size: int) -> None:
        """Lists a file, and makes room for it at the cost of those that have been downloaded."""
        table = _table(secret)
        # Listed before the others are counted, so that gateways cannot pass a limit together.
        await self._store.write([_listed(table, _Listing(owner, size, time.time() + KEEP_SECONDS))])
        index = await self._index()
        gone = {name for name, each in index.items() if each.ends <= time.time()}
        limits = [(OWNER_QUOTA, owner, "this key"), (STORE_QUOTA, "", "Motet")]
        if owner.startswith(UNISSUED):
            limits.append((UNISSUED_QUOTA, UNISSUED, "for callers without an issued key, Motet"))
        for quota, whose, place in limits:
            kept = {
                name: each
                for name, each in index.items()
                if name not in gone and each.owner.startswith(whose)
            }
            if (evicted := _evictions(kept, quota)) is None:
                await self.delete(secret)
                raise HttpError(
                    429,
                    f"{place} holds up to {quota.files:,} files and {quota.size >> 20} MiB: "
                    "download those that are waiting, or try again when they have expired",
                    {"Retry-After": "60"},
                )
            gone |= evicted
        if gone:
            await self._store.write([change for name in gone for change in _removal(name)])

    async def update(self, secret: str, state: FileState, content: bytes | None = None) -> None:
        """The file is kept for KEEP_SECONDS from now."""
        entries = {_STATE: msgspec.json.encode(replace(state, updated=time.time()))}
        if content is not None:
            entries[_CONTENT] = content
        await self._store.write([Put(_table(secret), entries, KEEP_SECONDS)])

    async def state(self, secret: str) -> FileState | None:
        stored = await self._store.get(_table(secret), _STATE)
        return msgspec.json.decode(stored, type=FileState) if stored else None

    async def content(self, secret: str) -> bytes | None:
        return await self._store.get(_table(secret), _CONTENT)

    async def mark_downloaded(self, secret: str) -> None:
        """From now on, it may go before its time to make room."""
        if stored := await self._store.get(_INDEX, _table(secret)):
            listing = replace(msgspec.json.decode(stored, type=_Listing), is_downloaded=True)
            await self._store.write([_listed(_table(secret), listing)])

    async def delete(self, secret: str) -> None:
        await self._store.write(_removal(_table(secret)))

    async def delete_all(self, owner: Owner) -> None:
        own = [name for name, each in (await self._index()).items() if each.owner == owner.files]
        await self._store.write([change for name in own for change in _removal(name)])

    async def _index(self) -> dict[str, _Listing]:
        stored = await self._store.items(_INDEX)
        return {name: msgspec.json.decode(each, type=_Listing) for name, each in stored.items()}


def _evictions(kept: dict[str, _Listing], quota: Quota) -> set[str] | None:
    """The oldest downloaded files that must go, or None if all of them are not enough."""
    count, size, evicted = len(kept), sum(each.size for each in kept.values()), set()
    spare = sorted((each.ends, name) for name, each in kept.items() if each.is_downloaded)
    while count > quota.files or size > quota.size:
        if not spare:
            return None
        _, name = spare.pop(0)
        evicted.add(name)
        count, size = count - 1, size - kept[name].size
    return evicted


def _listed(table: str, listing: _Listing) -> Put:
    return Put(_INDEX, {table: msgspec.json.encode(listing)}, KEEP_SECONDS)


def _removal(table: str) -> list[Change]:
    return [Drop(table), Delete(_INDEX, table)]


def _table(secret: str) -> str:
    return f"{_INDEX}:" + digest(f"files {secret}")
