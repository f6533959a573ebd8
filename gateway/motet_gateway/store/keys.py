"""API keys. The store holds only their hashes.

What a key stores belongs to its name: a revoked key's record is kept, for the next secret of that
name to inherit.
"""

import re
import secrets
import time
from collections.abc import Callable, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from motet_gateway.store import Delete, Put, Store
from motet_gateway.store.owners import KEYLESS, Owner, digest
from motet_gateway.store.quotas import Quotas
from motet_shared.errors import InputError

REFUSED = "the API key is unknown or revoked: ask the operator for one"

_LIVE, _REVOKED = "keys", "revoked-keys"
_NAME = re.compile(r"\w[\w.@-]{0,63}")
_SECRET = re.compile("motet_[0-9a-f]{48}")


class Key(Struct, frozen=True):
    name: str
    created: float
    per_minute: int | None = None
    models: tuple[str, ...] = ()
    """Its default models, each a name or name@version, and each for a different pair."""
    owner: Owner | None = None
    """None for a key of an earlier release, until its secret is next seen."""


def looks_issued(secret: str) -> bool:
    """Such a key is never taken for an invented one, so a revoked key opens nothing."""
    return bool(_SECRET.fullmatch(secret))


class Keys:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._quotas = Quotas(store)

    async def create(
        self,
        name: str,
        per_minute: int | None = None,
        models: Sequence[str] = (),
        storage_mib: int | None = None,
    ) -> str:
        """Makes a key and returns its secret, which cannot be read again."""
        if not _NAME.fullmatch(name):
            raise InputError("a key's name is up to 64 letters, digits and . _ @ -: choose another")
        if await self._named(_LIVE, name):
            raise InputError(f"there is already a key named {name}: rotate it, or choose another")
        secret, revoked = _new_secret(), await self._named(_REVOKED, name)
        owner = next((key.owner for key in revoked.values() if key.owner), Owner.of(secret))
        await self._quotas.open(owner.id, storage_mib)
        key = msgspec.json.encode(Key(name, time.time(), per_minute, tuple(models), owner))
        removals = [Delete(_REVOKED, each) for each in revoked]
        await self._store.write([*removals, Put(_LIVE, {digest(secret): key})])
        return secret

    async def rotate(self, name: str) -> str:
        """Gives a key, even a revoked one, a new secret in place of its old one."""
        table, old_digest, key = await self._locate(name)
        _owner(key)
        secret = _new_secret()
        await self._move(table, old_digest, _LIVE, digest(secret))
        return secret

    async def revoke(self, name: str) -> None:
        for each in await self._existing(name):
            await self._move(_LIVE, each, _REVOKED, each)

    async def forget(self, name: str) -> None:
        """Removes a revoked key's record."""
        revoked = await self._named(_REVOKED, name)
        await self._store.write([Delete(_REVOKED, each) for each in revoked])

    async def set_models(self, name: str, models: Sequence[str]) -> None:
        for each in await self._existing(name):
            await self._update(_LIVE, each, lambda key: replace(key, models=tuple(models)))

    async def set_storage(self, name: str, storage_mib: int) -> None:
        await self._quotas.open(_owner(await self.named(name)).id, storage_mib)

    async def find(self, secret: str) -> Key | None:
        value = await self._store.get(_LIVE, digest(secret))
        return _decode(value) if value else None

    async def named(self, name: str) -> Key:
        """It may be revoked."""
        return (await self._locate(name))[2]

    async def owner(self, secret: str | None) -> Owner:
        """For commands, which open the store themselves."""
        if not secret:
            return KEYLESS
        if not looks_issued(secret):
            return Owner.invented(secret)
        if key := await self.find(secret):
            return key.owner or await self.link(secret)
        raise InputError(REFUSED)

    async def link(self, secret: str) -> Owner:
        """Records the owner in a key of an earlier release. Only its secret can tell it."""
        owner = Owner.of(secret)
        for table in _LIVE, _REVOKED:
            value = await self._store.get(table, digest(secret))
            if value and not _decode(value).owner:
                await self._quotas.open(owner.id)
                await self._update(table, digest(secret), lambda key: replace(key, owner=owner))
        return owner

    async def by_digest(self) -> dict[str, Key]:
        return await self._all(_LIVE)

    async def revoked(self) -> list[Key]:
        return [*(await self._all(_REVOKED)).values()]

    async def _update(self, table: str, key_digest: str, change: Callable[[Key], Key]) -> None:
        # By compare-and-swap, so that a key that is revoked meanwhile does not come back.
        while old := await self._store.get(table, key_digest):
            new = msgspec.json.encode(change(_decode(old)))
            if await self._store.swap(table, key_digest, old, new):
                return

    async def _move(self, table: str, key_digest: str, new_table: str, new_digest: str) -> None:
        while value := await self._store.get(table, key_digest):
            # The deletion comes first, so that a full store takes it.
            changes = Delete(table, key_digest), Put(new_table, {new_digest: value})
            if await self._store.swap(table, key_digest, value, None, changes):
                return
        raise InputError("the key was changed meanwhile: see `motet keys list`, and try again")

    async def _locate(self, name: str) -> tuple[str, str, Key]:
        for table in _LIVE, _REVOKED:
            for key_digest, key in (await self._named(table, name)).items():
                return table, key_digest, key
        raise InputError("no key has that name: `motet keys list` shows them")

    async def _existing(self, name: str) -> dict[str, Key]:
        if keys := await self._named(_LIVE, name):
            return keys
        raise InputError("no key in use has that name: `motet keys list` shows them")

    async def _named(self, table: str, name: str) -> dict[str, Key]:
        return {each: key for each, key in (await self._all(table)).items() if key.name == name}

    async def _all(self, table: str) -> dict[str, Key]:
        return {each: _decode(value) for each, value in (await self._store.items(table)).items()}


def _owner(key: Key) -> Owner:
    if not key.owner:
        raise InputError(
            f"{key.name} has not been used since the upgrade, so its data cannot be found: "
            "put its secret in MOTET_API_KEY, or revoke it and create it anew without its data"
        )
    return key.owner


def _new_secret() -> str:
    return "motet_" + secrets.token_hex(24)


def _decode(value: bytes) -> Key:
    return msgspec.json.decode(value, type=Key)
