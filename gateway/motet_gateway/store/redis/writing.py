"""A write is one Lua script, since a full Redis refuses even a deletion inside MULTI.

A script may go on once it has deleted something. It also checks a swap's condition, and copies
its commands to the journal if there is one.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from math import ceil
from typing import NamedTuple

from motet_gateway.store import Change, Delete, Drop, Put
from motet_gateway.store.redis.layout import JOURNAL, TABLE

Argument = str | bytes | int

_ENTRIES_PER_COMMAND = 1000  # Lua's `unpack` takes under 8,000 values

# After the condition's two arguments, each command is its name, its key, the key's new lifetime in
# milliseconds or '', the number of its own arguments, and those.
_SCRIPT = """
if KEYS[2] then
  local found = redis.call('HGET', KEYS[2], ARGV[1])
  if (found and '=' .. found or '') ~= ARGV[2] then return 0 end
end
local is_journalled = redis.call('EXISTS', KEYS[1]) == 1
local first = 3
while first <= #ARGV do
  local last = first + 3 + ARGV[first + 3]
  redis.call(ARGV[first], ARGV[first + 1], unpack(ARGV, first + 4, last))
  if ARGV[first + 2] ~= '' then redis.call('PEXPIRE', ARGV[first + 1], ARGV[first + 2]) end
  if is_journalled then redis.call('RPUSH', KEYS[1], unpack(ARGV, first, last)) end
  first = last + 1
end
return 1
"""


class Condition(NamedTuple):
    table: str
    key: str
    value: bytes | None


def script_call(changes: Iterable[Change], condition: Condition | None = None) -> list[Argument]:
    """The command that makes the changes. It answers 0 if the condition does not hold."""
    start: list[Argument] = [1, JOURNAL, "", ""]
    if condition:
        table, key, value = condition
        start = [2, JOURNAL, TABLE + table, key, b"" if value is None else b"=" + value]
    return ["EVAL", _SCRIPT, *start, *chain.from_iterable(map(_arguments, changes))]


def take_changes(journal: list[bytes]) -> Iterator[Change]:
    """Removes each whole command from the start of a piece of the journal."""
    while len(journal) >= 4 and len(journal) >= (end := 4 + int(journal[3])):
        name, key, milliseconds, _, *arguments = journal[:end]
        del journal[:end]
        table = key.decode().removeprefix(TABLE)
        if name == b"HSET":
            entries = dict(zip(map(bytes.decode, arguments[::2]), arguments[1::2], strict=True))
            yield Put(table, entries, int(milliseconds) / 1000 if milliseconds else None)
        else:
            yield Delete(table, arguments[0].decode()) if name == b"HDEL" else Drop(table)


def _arguments(change: Change) -> Iterator[Argument]:
    name = TABLE + change.table
    match change:
        case Put(_, entries, seconds):
            lifetime: Argument = "" if seconds is None else ceil(1000 * seconds)
            remaining = iter(entries.items())
            while batch := list(islice(remaining, _ENTRIES_PER_COMMAND)):
                yield from ("HSET", name, lifetime, 2 * len(batch))
                for entry in batch:
                    yield from entry
        case Delete(_, key):
            yield from ("HDEL", name, "", 1, key)
        case Drop():
            yield from ("UNLINK", name, "", 0)
