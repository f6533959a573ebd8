"""Translation memories in the durable store. They are owned as glossaries are.

A memory is a header, a table of pairs for each direction, and a log of which pairs its latest
revisions changed. All three change in one transaction.
"""

import re
import secrets
from collections.abc import Collection, Mapping
from typing import NamedTuple, Self

import msgspec
from msgspec import Struct

from motet_gateway.store import Change, Delete, Drop, Put, Store
from motet_gateway.store.owners import Owner
from motet_gateway.store.quotas import Quotas
from motet_shared.errors import InputError, UnavailableError

FORMAT = 1
MAX_MEMORIES = 100
MAX_PAIRS = 2_000_000
MAX_BYTES = 1 << 30
LOGGED_REVISIONS = 1000
PREFIX = "memories:"

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


class MemoryId(Struct, frozen=True, array_like=True):
    owner: str
    """The id of its `Owner`."""
    name: str

    @classmethod
    def of(cls, owner: Owner, name: str) -> Self:
        if not _NAME.fullmatch(name):
            raise InputError(
                "that cannot name a memory: use up to 64 ASCII letters, digits, `.`, `_` and `-`"
            )
        return cls(owner.id, name)


class Header(Struct, frozen=True):
    format: int
    salt: str
    """Names the memory's tables, since its own name can be used again."""
    revision: int = 0
    sizes: dict[str, int] = {}
    """The number of pairs in each direction that has any."""
    bytes: int = 0


class Revision(NamedTuple):
    """An entry of the log."""

    direction: str
    ids: list[str]


class UnknownMemoryError(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"this key has no memory {name!r}: adding pairs makes one, "
            "and GET /memories or `motet memory list` shows those that it has"
        )


class MemoryStore:
    """It holds each pair as a record of bytes, under the pair's id."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._quotas = Quotas(store)

    async def headers(self, owner: Owner) -> dict[str, Header]:
        stored = await self._store.items(_catalogue(owner.id))
        return {name: _header(name, stored[name]) for name in sorted(stored)}

    async def header(self, memory: MemoryId) -> Header:
        stored = await self._store.get(_catalogue(memory.owner), memory.name)
        return _header(memory.name, stored)

    async def records(self, header: Header, direction: str) -> dict[str, bytes]:
        return await self._store.items(_pairs(header, direction))

    async def changes(
        self, header: Header, direction: str, since: int
    ) -> dict[str, bytes | None] | None:
        """The records changed after a revision, or None if the log no longer goes back so far."""
        if not 0 <= header.revision - since <= LOGGED_REVISIONS:
            return None
        numbers = [str(number + 1) for number in range(since, header.revision)]
        ids: set[str] = set()
        for entry in await self._store.get_many(_log(header), numbers):
            if entry is None:
                return None
            revision = msgspec.msgpack.decode(entry, type=Revision)
            ids.update(revision.ids if revision.direction == direction else ())
        return await self._current(header, direction, ids)

    async def create(self, memory: MemoryId) -> None:
        """Makes an empty memory, unless there is one of that name."""
        table = _catalogue(memory.owner)

        async def plan() -> list[Change]:
            if await self._store.get(table, memory.name) is not None:
                return []
            if await self._store.size(table) >= MAX_MEMORIES:
                raise InputError(f"this key has {MAX_MEMORIES} memories: delete one first")
            return [_put_header(memory, Header(FORMAT, secrets.token_hex(8)))]

        await self._quotas.write(memory.owner, plan)

    async def write(
        self, memory: MemoryId, direction: str, records: Mapping[str, bytes | None]
    ) -> int:
        """Stores records, and deletes where one is None. Returns how many ids were there before."""
        written = {key: record for key, record in records.items() if record}
        replaced: list[bytes] = []

        async def plan() -> list[Change]:
            old = await self.header(memory)
            replaced[:] = filter(None, (await self._current(old, direction, records)).values())
            if not (written or replaced):
                return []
            new = _revised(old, direction, written.values(), replaced)
            entry = msgspec.msgpack.encode(Revision(direction, [*records]))
            return [
                Put(_pairs(old, direction), written),
                *(Delete(_pairs(old, direction), key) for key in records if key not in written),
                Put(_log(old), {str(new.revision): entry}),
                Delete(_log(old), str(new.revision - LOGGED_REVISIONS)),
                _put_header(memory, new),
            ]

        await self._quotas.write(memory.owner, plan)
        return len(replaced)

    async def delete(self, memory: MemoryId) -> None:
        async def plan() -> list[Change]:
            header = await self.header(memory)
            drops = [Drop(_log(header)), *(Drop(_pairs(header, each)) for each in header.sizes)]
            return [*drops, Delete(_catalogue(memory.owner), memory.name)]

        await self._quotas.write(memory.owner, plan)

    async def _current(
        self, header: Header, direction: str, ids: Collection[str]
    ) -> dict[str, bytes | None]:
        records = await self._store.get_many(_pairs(header, direction), [*ids])
        return dict(zip(ids, records, strict=True))


def _revised(
    old: Header, direction: str, added: Collection[bytes], removed: Collection[bytes]
) -> Header:
    sizes = old.sizes | {direction: old.sizes.get(direction, 0) + len(added) - len(removed)}
    size = old.bytes + sum(map(len, added)) - sum(map(len, removed))
    if sum(sizes.values()) > MAX_PAIRS or size > MAX_BYTES:
        raise InputError(
            f"a memory holds up to {MAX_PAIRS:,} pairs and {MAX_BYTES >> 30} GiB: "
            "delete some, or add these to another memory"
        )
    sizes = {each: count for each, count in sizes.items() if count}
    return Header(FORMAT, old.salt, old.revision + 1, sizes, size)


def _header(name: str, stored: bytes | None) -> Header:
    if stored is None:
        raise UnknownMemoryError(name)
    try:
        fields = msgspec.json.decode(stored, type=dict[str, object])
        if fields.get("format") == FORMAT:
            return msgspec.convert(fields, Header)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise UnavailableError(f"the memory {name!r} is damaged: restore the store") from None
    raise UnavailableError(
        f"the memory {name!r} is in format {fields.get('format')}, and this release reads format "
        f"{FORMAT}: run the release that wrote it"
    )


def _put_header(memory: MemoryId, header: Header) -> Put:
    return Put(_catalogue(memory.owner), {memory.name: msgspec.json.encode(header)})


def _catalogue(owner: str) -> str:
    return PREFIX + owner


def _pairs(header: Header, direction: str) -> str:
    return f"memory/{header.salt}/{direction}"


def _log(header: Header) -> str:
    return f"memory/{header.salt}/log"
