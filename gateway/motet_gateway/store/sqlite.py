"""The store of `motet serve`: one file, which the processes of a machine share."""

import asyncio
import errno
import sqlite3
import time
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from motet_gateway.store import (
    FORMAT,
    Change,
    Count,
    Delete,
    Drop,
    Put,
    Record,
    Window,
    check_format,
    set_entry,
)
from motet_gateway.store.reserve import DiskReserve
from motet_shared.errors import UnavailableError

Result = TypeVar("Result")

_TIMEOUT_SECONDS = 5.0
_ROWS_PER_STATEMENT = 256
_BATCH_BYTES = 4 << 20
# SQLite reports no cause when it cannot make the index of its log, but it is nearly always this.
_DISK_FULL = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)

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
        self._reserve = DiskReserve(path)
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

    async def tables(self) -> list[str]:
        return [name for (name,) in await self._select("SELECT DISTINCT name FROM entries")]

    async def write(self, changes: Sequence[Change]) -> None:
        await self._write(changes, lambda _: True)

    async def swap(
        self,
        table: str,
        key: str,
        old: bytes | None,
        new: bytes | None,
        changes: Sequence[Change] = (),
    ) -> bool:
        def is_unchanged(database: sqlite3.Connection) -> bool:
            return (database.execute(_GET, (table, key)).fetchone() or (None,)) == (old,)

        return await self._write([*changes, set_entry(table, key, new)], is_unchanged)

    async def count(self, name: str, amount: int, seconds: float) -> Window:
        def count(database: sqlite3.Connection) -> Window:
            with self._transaction(database, durable=False):
                now = time.time()
                database.execute("DELETE FROM counters WHERE name = ? AND ends <= ?", (name, now))
                [(total, ends)] = database.execute(
                    "INSERT INTO counters VALUES (?, ?, ?) ON CONFLICT (name) "
                    "DO UPDATE SET total = total + excluded.total RETURNING total, ends",
                    (name, amount, now + seconds),
                )
                return Window(total, ends - now)

        return await self._run(count)

    async def scrub(self) -> None:
        def scrub(database: sqlite3.Connection) -> None:
            if (log := Path(f"{self._path}-wal")).exists() and log.stat().st_size:
                with _transaction(database, durable=False):
                    database.execute("DELETE FROM counters WHERE ends <= ?", (time.time(),))
                _empty_log(database)

        await self._run(scrub)

    async def snapshot(self) -> AsyncGenerator[Record, None]:
        """It reads on the caller's thread, so it is not for a server's event loop."""
        if not self._path.exists():
            raise UnavailableError(f"there is no store at {self._path}: give the server's --store")
        await self.size("")  # makes room on a full disk, and drops what has expired
        with _explained(), closing(_connect(self._path)) as database:
            database.execute("BEGIN")
            for record in _records(database):
                yield record

    async def restore(self, records: Iterable[Record]) -> None:
        def restore(database: sqlite3.Connection) -> None:
            with self._transaction(database):
                for table in ("entries", "expiries", "counters"):
                    database.execute(f"DELETE FROM {table}")
                for record in records:
                    _apply(database, record)

        await self._run(restore, can_repeat=False)

    async def aclose(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._close))
        self._thread.shutdown()

    async def _select(self, query: str, *parameters: str) -> list[Any]:
        return await self._run(lambda database: database.execute(query, parameters).fetchall())

    async def _write(
        self, changes: Sequence[Change], condition: Callable[[sqlite3.Connection], bool]
    ) -> bool:
        def write(database: sqlite3.Connection) -> bool:
            with self._transaction(database):
                if not condition(database):
                    return False
                for change in _with_drops_deferred(changes) if self._reserve.is_in_use else changes:
                    _apply(database, change)
            return True

        return await self._run(write)

    async def _run(
        self, work: Callable[[sqlite3.Connection], Result], can_repeat: bool = True
    ) -> Result:
        def attempt() -> Result:
            _drop_expired(database := self._connection())
            return work(database)

        def run() -> Result:
            try:
                return attempt()
            except sqlite3.Error as error:
                if not (can_repeat and _is_disk_full(error)):
                    raise
            with self._reserve.in_use():
                _empty_log(self._connection())
                result = attempt()
                _drop_expired(self._connection())
                _empty_log(self._connection())
                return result

        with _explained():
            return await asyncio.wrap_future(self._thread.submit(run))

    @contextmanager
    def _transaction(self, database: sqlite3.Connection, durable: bool = True) -> Iterator[None]:
        """It fails if the database grows, and the reserve cannot grow with it."""
        with _transaction(database, durable):
            before = _size(database)
            yield
            if (size := _size(database)) > before:
                self._reserve.cover(size)

    def _connection(self) -> sqlite3.Connection:
        if not self._database:
            self._database = _connect(self._path)
            with suppress(OSError):  # a store of an earlier release has no reserve yet
                self._reserve.cover(_size(self._database))
        return self._database

    def _close(self) -> None:
        if self._database:
            self._database.close()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if _is_disk_full(error):
            raise UnavailableError(
                "the store's disk is full: free some space, or delete glossaries or memories"
            ) from None
        cause = error.strerror if isinstance(error, OSError) else error
        raise UnavailableError(
            f"the store's file cannot be used ({cause}): check it, or choose another --store"
        ) from None


def _is_disk_full(error: sqlite3.Error | OSError) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "sqlite_errorcode", None) in _DISK_FULL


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


def _size(database: sqlite3.Connection) -> int:
    [(pages,)] = database.execute("PRAGMA page_count")
    [(page_bytes,)] = database.execute("PRAGMA page_size")
    return int(pages * page_bytes)


def _empty_log(database: sqlite3.Connection) -> None:
    """Gives up at once if a reader needs the log, since writers would wait too."""
    database.execute("PRAGMA busy_timeout = 0")
    try:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    finally:
        database.execute(f"PRAGMA busy_timeout = {1000 * _TIMEOUT_SECONDS:.0f}")


def _apply(database: sqlite3.Connection, record: Record) -> None:
    match record:
        case Put(table, entries, seconds) if entries:
            _put(database, table, entries)
            if seconds is not None:
                ends = time.time() + seconds
                database.execute("REPLACE INTO expiries VALUES (?, ?)", (table, ends))
        case Count(name, total, seconds):
            ends = time.time() + seconds
            database.execute("REPLACE INTO counters VALUES (?, ?, ?)", (name, total, ends))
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


def _with_drops_deferred(changes: Sequence[Change]) -> list[Change]:
    """Makes dropped tables expire instead, so that they go in batches that the log has room for."""
    written = {change.table for change in changes if isinstance(change, Put)}
    return [
        Put(each.table, {"": b""}, 0)
        if isinstance(each, Drop) and each.table not in written
        else each
        for each in changes
    ]


def _drop_expired(database: sqlite3.Connection) -> None:
    while database.execute(_EXPIRED, (time.time(),)).fetchall():
        with _transaction(database):  # asks again, since another process may have come first
            for (table,) in database.execute(_EXPIRED + " LIMIT 1", (time.time(),)).fetchall():
                _drop_batch(database, table)


def _drop_batch(database: sqlite3.Connection, table: str) -> None:
    query = "SELECT key, length(value) FROM entries WHERE name = ? ORDER BY key"
    last, size = None, 0
    with closing(database.execute(query, (table,))) as rows:
        for key, length in rows:
            if (size := size + len(table) + len(key) + length) > _BATCH_BYTES:
                last = key
                break
    if last is None:
        _apply(database, Drop(table))
    else:
        database.execute("DELETE FROM entries WHERE name = ? AND key <= ?", (table, last))


def _records(database: sqlite3.Connection) -> Iterator[Record]:
    expiries = dict(database.execute("SELECT name, ends FROM expiries"))
    entries = database.execute("SELECT name, key, value FROM entries ORDER BY name, key")
    for table, rows in groupby(entries, lambda row: row[0]):
        while batch := {key: value for _, key, value in islice(rows, _ROWS_PER_STATEMENT)}:
            yield Put(table, batch, expiries[table] - time.time() if table in expiries else None)
    for name, total, ends in database.execute("SELECT name, total, ends FROM counters"):
        yield Count(name, total, ends - time.time())
