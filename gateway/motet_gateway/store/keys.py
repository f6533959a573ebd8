"""API keys. The store holds only their hashes."""

import hashlib
import re
import secrets
import time
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from motet_gateway.store import Delete, Put, Store
from motet_shared.errors import InputError

PREFIX = "motet_"

_TABLE = "keys"
_NAME = re.compile(r"\w[\w.@-]{0,63}")


class Key(Struct, frozen=True):
    name: str
    created: float
    per_minute: int | None = None
    models: tuple[str, ...] = ()
    """Its default models, each a name or name@version, and each for a different pair."""


def digest(secret: str) -> str:
    """A key's hash. A key has 192 random bits, so a slow or salted one would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Keys:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def create(
        self, name: str, per_minute: int | None = None, models: Sequence[str] = ()
    ) -> str:
        """Makes a key and returns its secret, which cannot be read again."""
        if not _NAME.fullmatch(name):
            raise InputError("a key's name is up to 64 letters, digits and . _ @ -: choose another")
        if await self._named(name):
            raise InputError(f"there is already a key named {name}: revoke it, or choose another")
        secret = PREFIX + secrets.token_hex(24)
        key = msgspec.json.encode(Key(name, time.time(), per_minute, tuple(models)))
        await self._store.write([Put(_TABLE, {digest(secret): key})])
        return secret

    async def revoke(self, name: str) -> None:
        await self._store.write([Delete(_TABLE, each) for each in await self._existing(name)])

    async def set_models(self, name: str, models: Sequence[str]) -> None:
        for each in await self._existing(name):
            # By compare-and-swap, so that a key that is revoked meanwhile does not come back.
            while old := await self._store.get(_TABLE, each):
                key = replace(msgspec.json.decode(old, type=Key), models=tuple(models))
                if await self._store.swap(_TABLE, each, old, msgspec.json.encode(key)):
                    break

    async def find(self, secret: str) -> Key | None:
        value = await self._store.get(_TABLE, digest(secret))
        return msgspec.json.decode(value, type=Key) if value else None

    async def by_digest(self) -> dict[str, Key]:
        entries = await self._store.items(_TABLE)
        return {each: msgspec.json.decode(value, type=Key) for each, value in entries.items()}

    async def _existing(self, name: str) -> list[str]:
        if digests := await self._named(name):
            return digests
        raise InputError("no key has that name: `motet keys list` shows them")

    async def _named(self, name: str) -> list[str]:
        return [each for each, key in (await self.by_digest()).items() if key.name == name]
