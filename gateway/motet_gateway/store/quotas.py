"""Bounds what owners store. Each issued key has a quota, and all invented keys share one.

A quota is a table of its balance and of the bytes that each table of data holds. Every write is a
compare-and-swap on the balance, so what a writer has read of its owner's data still holds.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from motet_gateway.errors import HttpError
from motet_gateway.store import Change, Delete, Drop, Put, Store, set_entry
from motet_gateway.store.owners import KEYLESS
from motet_shared.errors import InputError

KEY_MIB = 2048
INVENTED_MIB = 128
CORRECTION_MIB_A_DAY = 16
INVENTED = "invented"
"""Stands for an owner's id, for the quota that invented keys share."""

_BALANCE = ""
_ENTRY_BYTES = 64  # what a store needs to hold an entry, besides its names and value

Plan = Callable[[], Awaitable[Sequence[Change]]]
"""Reads an owner's data, and gives the changes to make."""


class Balance(Struct, frozen=True):
    used: int = 0
    limit_mib: int | None = None
    """None for the default."""
    revision: int = 0


class _Quota(NamedTuple):
    id: str
    stored: bytes | None

    @property
    def balance(self) -> Balance:
        return msgspec.json.decode(self.stored or b"{}", type=Balance)

    @property
    def limit_mib(self) -> int:
        return INVENTED_MIB if self.id == INVENTED else self.balance.limit_mib or KEY_MIB


class Quotas:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._turns = WeakValueDictionary[str, asyncio.Lock]()  # spare this process its retries

    async def open(self, owner_id: str, limit_mib: int | None = None) -> None:
        """Gives an owner a quota of its own if it has none, and sets any limit."""
        while True:
            quota = _Quota(owner_id, await self._store.get(_table(owner_id), _BALANCE))
            new = replace(quota.balance, limit_mib=limit_mib or quota.balance.limit_mib)
            if await self._swap(quota, new, []):
                return

    async def close(self, owner_id: str) -> None:
        await self._store.write([Drop(_table(owner_id))])

    async def usage(self, owner_id: str) -> tuple[int, int]:
        """The bytes in use, and the limit in MiB."""
        quota = await self._find(owner_id)
        return quota.balance.used, quota.limit_mib

    async def write(self, owner_id: str, plan: Plan) -> bool:
        """Plans again if another writer came first. Returns whether there was any change."""
        async with self._turns.setdefault((await self._find(owner_id)).id, asyncio.Lock()):
            while True:
                quota = await self._find(owner_id)
                if not (changes := await plan()):
                    return False
                growth, sizes = await self._measure(quota, changes)
                used = quota.balance.used + growth
                if growth > 0 and used > quota.limit_mib << 20:
                    raise InputError(_over_limit(quota))
                if await self._swap(quota, replace(quota.balance, used=used), [*changes, *sizes]):
                    return True

    async def allow_correction(self, owner_id: str, *texts: str) -> None:
        """Kept corrections are the operator's to delete, so it is their rate that is bounded."""
        size = _ENTRY_BYTES + sum(len(text.encode(errors="replace")) for text in texts)
        name = f"corrections/{(await self._find(owner_id)).id}"
        total, seconds_left = await self._store.count(name, size, 24 * 3600)
        if total > CORRECTION_MIB_A_DAY << 20:
            raise HttpError(
                429,
                f"a key may send {CORRECTION_MIB_A_DAY} MiB of corrections a day: try again later",
                {"Retry-After": str(int(seconds_left) + 1)},
            )

    async def _find(self, owner_id: str) -> _Quota:
        stored = await self._store.get(_table(owner_id), _BALANCE)
        if stored or owner_id in (KEYLESS.id, INVENTED):
            return _Quota(owner_id, stored)
        return await self._find(INVENTED)

    async def _swap(self, quota: _Quota, new: Balance, changes: Sequence[Change]) -> bool:
        encoded = msgspec.json.encode(replace(new, revision=new.revision + 1))
        return await self._store.swap(_table(quota.id), _BALANCE, quota.stored, encoded, changes)

    async def _measure(self, quota: _Quota, changes: Sequence[Change]) -> tuple[int, list[Change]]:
        """The bytes that the changes add, and the changes that record each table's new size."""
        dropped, touched = set(), defaultdict[str, dict[str, bytes | None]](dict)
        for change in changes:
            match change:
                case Put(table, entries):
                    touched[table].update(entries)
                case Delete(table, key):
                    touched[table][key] = None
                case Drop(table):
                    dropped.add(table)
                    touched[table] = {}
        growth, sizes = 0, []
        recorded = await self._store.get_many(_table(quota.id), [*touched])
        for (table, new), stored in zip(touched.items(), recorded, strict=True):
            size, before = _bytes(table, new), int(stored or 0)
            if table not in dropped:
                old = dict(zip(new, await self._store.get_many(table, [*new]), strict=True))
                size += max(before - _bytes(table, old), 0)  # an earlier release counted nothing
            growth += size - before
            sizes.append(set_entry(_table(quota.id), table, b"%d" % size if size else None))
        return growth, sizes


def _bytes(table: str, entries: dict[str, bytes | None]) -> int:
    kept = (len(key) + len(value) for key, value in entries.items() if value is not None)
    return sum(_ENTRY_BYTES + len(table) + size for size in kept)


def _over_limit(quota: _Quota) -> str:
    if quota.id == INVENTED:
        return (
            f"keys that the operator did not issue can store {quota.limit_mib} MiB between them: "
            "delete glossaries or memories, or ask the operator for a key"
        )
    return (
        f"this key can store {quota.limit_mib:,} MiB: delete glossaries or memories, "
        "or ask the operator for a key with more --storage"
    )


def _table(quota_id: str) -> str:
    return f"quota/1:{quota_id}"
