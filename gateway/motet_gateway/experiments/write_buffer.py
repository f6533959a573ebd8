"""A write-behind buffer: requests add to it, and it reaches the store in one transaction."""

import time
from collections.abc import Iterable

import msgspec

from motet_gateway.experiments.records import ExpiringTable, Tally
from motet_gateway.store import Change, Drop, Put, Store

_MAX_BYTES = 16 << 20
_ENTRY_BYTES = 200  # what Python needs to hold an entry, besides its value


class WriteBuffer:
    """Every write can be repeated safely, so what fails is tried again with the next flush.

    In a long outage the buffer fills, and takes no more entries. Tallies stay exact.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._entries: dict[str, dict[str, bytes]] = {}
        self._expiries: dict[str, float] = {}
        self._tallies: dict[tuple[str, str], Tally] = {}
        self._drops: list[Drop] = []
        self._bytes = 0

    def put(self, table: str, key: str, record: object) -> bool:
        """False if the buffer is full."""
        if self._bytes >= _MAX_BYTES:
            return False
        value = msgspec.msgpack.encode(record)
        self._bytes += _ENTRY_BYTES + len(value)
        self._entries.setdefault(table, {})[key] = value
        return True

    def current_table(self, expiring: ExpiringTable, now: float) -> str:
        """The name of the current period's table. The next flush sets its expiry."""
        table = expiring.table(now)
        if table not in self._expiries:
            self._expiries[table] = expiring.expiry(now)
        return table

    def put_tally(self, table: str, key: str, tally: Tally) -> None:
        """The next flush writes the tally as it is by then."""
        self._tallies[table, key] = tally

    def drop(self, drops: Iterable[Drop]) -> None:
        self._drops += drops

    async def flush(self) -> None:
        """One flush must end before the next begins."""
        if not (self._entries or self._tallies or self._drops):
            return
        changes = self._changes()
        entries, expiries, tallies = self._entries, self._expiries, self._tallies
        drops, size = self._drops, self._bytes
        self._entries, self._expiries, self._tallies, self._drops = {}, {}, {}, []
        try:
            await self._store.write(changes)
        except BaseException:
            for table, newer in self._entries.items():
                entries.setdefault(table, {}).update(newer)
            self._entries = entries
            self._expiries |= expiries
            self._tallies |= tallies
            self._drops += drops
            raise
        self._bytes -= size

    def _changes(self) -> list[Change]:
        now = time.time()
        seconds = {table: max(ends - now, 0) for table, ends in self._expiries.items()}
        puts = [Put(table, entries, seconds.get(table)) for table, entries in self._entries.items()]
        for (table, key), tally in self._tallies.items():
            puts.append(Put(table, {key: msgspec.msgpack.encode(tally)}))
        return [*puts, *self._drops]
