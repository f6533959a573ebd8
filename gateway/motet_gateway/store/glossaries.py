"""Glossaries in the durable store. Each API key has its own, and callers without one share some."""

import msgspec

from motet_gateway.store import Change, Delete, Put, Store
from motet_gateway.store.owners import Owner
from motet_gateway.store.quotas import Quotas
from motet_shared.errors import InputError, UnavailableError

MAX_GLOSSARIES = 100
PREFIX = "glossaries:"

Entries = dict[str, str]


class Glossaries:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._quotas = Quotas(store)

    async def all(self, owner: Owner) -> dict[str, Entries]:
        stored = await self._store.items(_table(owner))
        return {name: _entries(name, stored[name]) for name in sorted(stored)}

    async def find(self, owner: Owner, name: str) -> Entries | None:
        stored = await self._store.get(_table(owner), name)
        return None if stored is None else _entries(name, stored)

    async def named(self, owner: Owner, name: str) -> Entries:
        """The glossary that a translation asks for."""
        entries = await self.find(owner, name)
        if entries is None:
            raise InputError(f"this key has no glossary {name!r}: GET /glossaries lists its own")
        return entries

    async def save(self, owner: Owner, name: str, entries: Entries) -> None:
        table = _table(owner)

        async def plan() -> list[Change]:
            is_full = await self._store.size(table) >= MAX_GLOSSARIES
            if is_full and await self._store.get(table, name) is None:
                raise InputError(f"this key has {MAX_GLOSSARIES} glossaries: delete one first")
            return [Put(table, {name: msgspec.json.encode(entries)})]

        await self._quotas.write(owner.id, plan)

    async def delete(self, owner: Owner, name: str) -> bool:
        """Deletes a glossary, and returns whether there was one."""
        table = _table(owner)

        async def plan() -> list[Change]:
            return [] if await self._store.get(table, name) is None else [Delete(table, name)]

        return await self._quotas.write(owner.id, plan)


def _table(owner: Owner) -> str:
    return PREFIX + owner.glossaries


def _entries(name: str, stored: bytes) -> Entries:
    try:
        return msgspec.json.decode(stored, type=Entries)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise UnavailableError(f"the glossary {name!r} is damaged: store it again") from None
