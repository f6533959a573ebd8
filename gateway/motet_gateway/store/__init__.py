"""What gateways share and must not lose: keys, glossaries, memories, experiments and feedback.

A store holds named tables, each a map from strings to bytes.
"""

from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from motet_shared.errors import InputError, UnavailableError

FORMAT = 1
"""The version of the store's layout, and of the values that Motet keeps in it."""
SCRUB_SECONDS = 2.0
"""How often a gateway calls `Store.scrub`."""

_REDIS_SCHEMES = ("redis://", "rediss://", "unix://", "redis+sentinel://", "rediss+sentinel://")


class Put(NamedTuple):
    table: str
    entries: Mapping[str, bytes]
    seconds: float | None = None
    """If given, the whole table is dropped this long from now."""


class Delete(NamedTuple):
    table: str
    key: str


class Drop(NamedTuple):
    table: str


class Count(NamedTuple):
    name: str
    total: int
    seconds: float


Change = Put | Delete | Drop
Record = Change | Count
"""A part of a snapshot. Its `seconds` are below zero if its time has passed."""


def set_entry(table: str, key: str, value: bytes | None) -> Change:
    return Delete(table, key) if value is None else Put(table, {key: value})


class Window(NamedTuple):
    """A counter's value in its current time window."""

    total: int
    seconds_left: float


class Store(Protocol):
    """A call that returns has taken effect. One that raises UnavailableError may have, or not."""

    async def get(self, table: str, key: str) -> bytes | None: ...

    async def get_many(self, table: str, keys: Sequence[str]) -> list[bytes | None]: ...

    async def items(self, table: str) -> dict[str, bytes]: ...

    async def size(self, table: str) -> int: ...

    async def tables(self) -> list[str]:
        """The names of those that have entries."""

    async def write(self, changes: Sequence[Change]) -> None:
        """Makes all the changes at once and in order, and returns when they are on disk.

        A full store still takes changes that start with a deletion and free more than they add.
        """

    async def swap(
        self,
        table: str,
        key: str,
        old: bytes | None,
        new: bytes | None,
        changes: Sequence[Change] = (),
    ) -> bool:
        """Writes the changes and `new` only if the entry is still `old`, and says whether it did.

        None stands for no entry.
        """

    async def count(self, name: str, amount: int, seconds: float) -> Window:
        """Adds to a counter that ends `seconds` after its first use. A crash may reset it."""

    async def scrub(self) -> None:
        """Removes deleted values from the store's log, if it is time to."""

    def snapshot(self) -> AsyncGenerator[Record, None]:
        """Records that, applied in order, give the whole store as it was at one moment.

        That moment comes after the call. Others can go on writing.
        """

    async def restore(self, records: Iterable[Record]) -> None:
        """Replaces the whole store at once, or changes nothing if the records raise an error."""

    async def aclose(self) -> None: ...


def check_format(found: int) -> None:
    if found != FORMAT:
        raise UnavailableError(
            f"the store is in format {found}, and this release reads format {FORMAT}: "
            "run the release that wrote it, or choose another --store"
        )


def open_store(address: str | None) -> Store:
    """The store at a Redis URL or in a SQLite file: by default, one in the user's data folder.

    Nothing is touched before its first use, so a gateway can start while its store is down.
    """
    if address and address.startswith(_REDIS_SCHEMES):
        from motet_gateway.store.redis import RedisStore

        return RedisStore(address)
    if address and "://" in address:
        raise InputError(
            "the store's address is not usable: "
            "give a redis:// or redis+sentinel:// URL, or a file's path"
        )
    from platformdirs import user_data_path

    from motet_gateway.store.sqlite import SqliteStore

    return SqliteStore(Path(address) if address else user_data_path("motet") / "store.sqlite")
