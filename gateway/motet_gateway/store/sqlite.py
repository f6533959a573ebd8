"""The store of `motet serve`: one file, which the processes of a machine share."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from motet_gateway.store import FORMAT, Change, Delete, Drop, Put, Window, check_format, set_entry
from motet_shared.errors import UnavailableError

Result = TypeVar("Result")

_TIMEOUT_SECONDS = 5.0
_ROWS_PER_STATEMENT = 256

_SCHEMA = f"""
BEGIN;
CREATE TABLE entries (name TEXT, key TEXT, value BLOB, PRIMARY KEY (name, key)) WITHOUT ROWID;
CREATE TABLE expiries (name TEXT PRIMARY KEY, ends REAL);
CREATE TABLE counters (name TEXT PRIMARY KEY, total INTEGER, ends REAL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_GET = "SELECT value FROM entries WHERE name = ? AND key = ?"
_EXPIRED = "SELECT name FROM expiries WHERE ends <= ?"


class SqliteStore:
    """One thread does all the work, so the event loop never waits for the disk."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, "store")
        self._database: sqlite3.Connection | None = None

    async def get(self, table: str, key: str) -> bytes | None:
        rows = await self._select(_GET, table, key)
        return rows[0][0] if rows else None

    async def get_many(self, table: str, keys: Sequence[str]) -> list[bytes | None]:
        def get_many(database: sqlite3.Connection) -> list[bytes | None]:
            found: dict[str, bytes] = {}
            remaining = iter(keys)
            while batch := list(islice(remaining, _ROWS_PER_STATEMENT)):
                places = ", ".join("?" * len(batch))
                query = f"SELECT key, value FROM entries WHERE name = ? AND key IN ({places})"
                found.update(database.execute(query, (table, *batch)))
            return [*map(found.get, keys)]

        return await self._run(get_many)

    async def items(self, table: str) -> dict[str, bytes]:
        return dict(await self._select("SELECT key, value FROM entries WHERE name = ?", table))

    async def size(self, table: str) -> int:
        [(size,)] = await self._select("SELECT count(*) FROM entries WHERE name = ?", table)
        return int(size)

    async def write(self, changes: Sequence[Change]) -> None:
        def write(database: sqlite3.Connection) -> None:
            with _transaction(database):
                for change in changes:
                    _apply(database, change)

        await self._run(write)

    async def swap(
        self,
        table: str,
        key: str,
        old: bytes | None,
        new: bytes | None,
        changes: Sequence[Change] = (),
    ) -> bool:
        def swap(database: sqlite3.Connection) -> bool:
            with _transaction(database):
                if (database.execute(_GET, (table, key)).fetchone() or (None,)) != (old,):
                    return False
                for change in (set_entry(table, key, new), *changes):
                    _apply(database, change)
                return True

        return await self._run(swap)

    async def count(self, name: str, amount: int, seconds: float) -> Window:
        def count(database: sqlite3.Connection) -> Window:
            with _transaction(database, durable=False):
                now = time.time()
                database.execute("DELETE FROM counters WHERE name = ? AND ends <= ?", (name, now))
                [(total, ends)] = database.execute(
                    "INSERT INTO counters VALUES (?, ?, ?) ON CONFLICT (name) "
                    "DO UPDATE SET total = total + excluded.total RETURNING total, ends",
                    (name, amount, now + seconds),
                )
                return Window(total, ends - now)

        return await self._run(count)

    async def aclose(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._close))
        self._thread.shutdown()

    async def _select(self, query: str, *parameters: str) -> list[Any]:
        return await self._run(lambda database: database.execute(query, parameters).fetchall())

    async def _run(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        def run() -> Result:
            self._database = self._database or _connect(self._path)
            _drop_expired(self._database)
            return work(self._database)

        try:
            return await asyncio.wrap_future(self._thread.submit(run))
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise UnavailableError(
                f"the store's file cannot be used ({cause}): check it, or choose another --store"
            ) from None

    def _close(self) -> None:
        if self._database:
            self._database.close()


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Workers start together, and SQLite does not wait its turn to change the journal mode.
    with FileLock(f"{path}.lock", _TIMEOUT_SECONDS):
        if not path.exists():
            path.touch(0o600)  # it holds users' text
        database = sqlite3.connect(path, _TIMEOUT_SECONDS, isolation_level=None)
        if not database.execute("SELECT 1 FROM sqlite_schema").fetchall():
            database.execute("PRAGMA journal_mode = WAL")
            database.executescript(_SCHEMA)
    check_format(database.execute("PRAGMA user_version").fetchone()[0])
    database.execute("PRAGMA secure_delete = ON")
    return database


@contextmanager
def _transaction(database: sqlite3.Connection, durable: bool = True) -> Iterator[None]:
    database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    with database:  # commits, or rolls back
        database.execute("BEGIN IMMEDIATE")
        yield


def _apply(database: sqlite3.Connection, change: Change) -> None:
    match change:
        case Put(table, entries, seconds) if entries:
            _put(database, table, entries)
            if seconds is not None:
                ends = time.time() + seconds
                database.execute("REPLACE INTO expiries VALUES (?, ?)", (table, ends))
        case Delete(table, key):
            database.execute("DELETE FROM entries WHERE name = ? AND key = ?", (table, key))
        case Drop(table):
            database.execute("DELETE FROM entries WHERE name = ?", (table,))
            database.execute("DELETE FROM expiries WHERE name = ?", (table,))


def _put(database: sqlite3.Connection, table: str, entries: Mapping[str, bytes]) -> None:
    """Many rows a statement: `executemany` would fight the event loop for the GIL at each row."""
    remaining = ((table, *entry) for entry in entries.items())
    while rows := list(islice(remaining, _ROWS_PER_STATEMENT)):
        places = ", ".join(["(?, ?, ?)"] * len(rows))
        database.execute(f"REPLACE INTO entries VALUES {places}", list(chain(*rows)))


def _drop_expired(database: sqlite3.Connection) -> None:
    if database.execute(_EXPIRED, (time.time(),)).fetchall():
        with _transaction(database):  # asks again, since another process may have come first
            for (table,) in database.execute(_EXPIRED, (time.time(),)).fetchall():
                _apply(database, Drop(table))
