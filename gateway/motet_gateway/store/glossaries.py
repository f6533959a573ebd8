"""Glossaries in the durable store. Each API key has its own, and callers without one share some."""

import hashlib

import msgspec

from motet_gateway.store import Delete, Put, Store
from motet_shared.errors import InputError, UnavailableError

MAX_GLOSSARIES = 100

Entries = dict[str, str]


class Glossaries:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def all(self, key: str | None) -> dict[str, Entries]:
        stored = await self._store.items(_table(key))
        return {name: _entries(name, stored[name]) for name in sorted(stored)}

    async def find(self, key: str | None, name: str) -> Entries | None:
        stored = await self._store.get(_table(key), name)
        return None if stored is None else _entries(name, stored)

    async def named(self, key: str | None, name: str) -> Entries:
        """The glossary that a translation asks for."""
        entries = await self.find(key, name)
        if entries is None:
            raise InputError(f"this key has no glossary {name!r}: GET /glossaries lists its own")
        return entries

    async def save(self, key: str | None, name: str, entries: Entries) -> None:
        table = _table(key)
        is_full = await self._store.size(table) >= MAX_GLOSSARIES
        if is_full and await self._store.get(table, name) is None:
            raise InputError(f"this key has {MAX_GLOSSARIES} glossaries: delete one first")
        await self._store.write([Put(table, {name: msgspec.json.encode(entries)})])

    async def delete(self, key: str | None, name: str) -> bool:
        """Deletes a glossary, and returns whether there was one."""
        if await self._store.get(_table(key), name) is None:
            return False
        await self._store.write([Delete(_table(key), name)])
        return True


def _table(key: str | None) -> str:
    # By the key as sent, so that callers are kept apart also where the server checks no keys.
    return "glossaries:" + hashlib.sha256(f"glossaries {key or ''}".encode()).hexdigest()


def _entries(name: str, stored: bytes) -> Entries:
    try:
        return msgspec.json.decode(stored, type=Entries)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise UnavailableError(f"the glossary {name!r} is damaged: store it again") from None
