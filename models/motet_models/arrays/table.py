"""The hash table: open addressing from non-negative int64 keys to int64 values.

A table is a plain array of (key, value) rows, so it is stored and mapped like any other.
It never grows: make it with room for every key.
"""

import numpy as np

from motet_models.arrays.bits import high_half, scramble
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.types import Ints, Longs

Table = Longs
MISSING = -1
KEY, VALUE = 0, 1


@kernel
def new_table(capacity: int) -> Table:
    """An empty table that is at most half full with `capacity` keys."""
    return np.full((2 * capacity + 1, 2), MISSING, np.int64)


@inline
def clear(table: Table) -> None:
    for slot in range(len(table)):
        table[slot, KEY] = table[slot, VALUE] = MISSING


@inline
def home_slot(table: Table, key: int) -> int:
    return high_half((high_half(scramble(key)) & 0x7FFF_FFFF) * 2 * len(table))


@inline
def find_slot(table: Table, key: int) -> int:
    """The row that holds the key, or the empty one where it belongs."""
    slot = home_slot(table, key)
    while table[slot, KEY] != key and table[slot, KEY] != MISSING:
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


@inline
def lookup(table: Table, key: int) -> int:
    """The key's value, or MISSING."""
    value: int = table[find_slot(table, key), VALUE]
    return value


@inline
def set_default(table: Table, key: int, value: int) -> int:
    """The key's value, which becomes `value` if the key is new."""
    slot = find_slot(table, key)
    if table[slot, KEY] == MISSING:
        table[slot, KEY], table[slot, VALUE] = key, value
    stored: int = table[slot, VALUE]
    return stored


@kernel
def table_of(keys: Longs, values: Ints) -> Table:
    table = new_table(len(keys))
    for index, key in enumerate(keys):
        set_default(table, key, values[index])
    return table
