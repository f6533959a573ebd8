"""API keys. The store holds only their hashes."""

import hashlib
import re
import secrets
import time

import msgspec
from msgspec import Struct

from motet_gateway.store import Delete, Put, Store
from motet_shared.errors import InputError

PREFIX = "motet_"

_TABLE = "keys"
_NAME = re.compile(r"\w[\w.@-]{0,63}")


class Key(Struct, frozen=True):
    name: str
    created: float
    per_minute: int | None = None


def digest(secret: str) -> str:
    """A key's hash. A key has 192 random bits, so a slow or salted one would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Keys:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def create(self, name: str, per_minute: int | None = None) -> str:
        """Makes a key and returns its secret, which cannot be read again."""
        if not _NAME.fullmatch(name):
            raise InputError("a key's name is up to 64 letters, digits and . _ @ -: choose another")
        if await self._named(name):
            raise InputError(f"there is already a key named {name}: revoke it, or choose another")
        secret = PREFIX + secrets.token_hex(24)
        key = msgspec.json.encode(Key(name, time.time(), per_minute))
        await self._store.write([Put(_TABLE, {digest(secret): key})])
        return secret

    async def revoke(self, name: str) -> None:
        digests = await self._named(name)
        if not digests:
            raise InputError("no key has that name: `motet keys list` shows them")
        await self._store.write([Delete(_TABLE, each) for each in digests])

    async def find(self, secret: str) -> Key | None:
        value = await self._store.get(_TABLE, digest(secret))
        return msgspec.json.decode(value, type=Key) if value else None

    async def by_digest(self) -> dict[str, Key]:
        entries = await self._store.items(_TABLE)
        return {each: msgspec.json.decode(value, type=Key) for each, value in entries.items()}

    async def _named(self, name: str) -> list[str]:
        return [each for each, key in (await self.by_digest()).items() if key.name == name]
