"""Rows of different lengths in one array: sentences, phrases, alignment links."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.types import Ints, Longs, frozen


class Ragged(NamedTuple):
    """Row `i` is `values[offsets[i]:offsets[i + 1]]`."""

    values: Ints
    offsets: Longs

    @staticmethod
    def of(rows: Sequence[Sequence[int]]) -> "Ragged":
        offsets = offsets_of([len(row) for row in rows])
        return frozen(Ragged(np.fromiter(chain.from_iterable(rows), np.int32), offsets))

    @property
    def row_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Longs:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Longs:
        """The row of each value."""
        return np.arange(self.row_count).repeat(self.lengths)

    def mapped(self, symbols: Ints) -> "Ragged":
        """Each value replaced by its entry in `symbols`."""
        return frozen(Ragged(symbols.take(self.values), self.offsets))

    def row(self, index: int) -> Ints:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def take(self, rows: ArrayLike) -> "Ragged":
        """The given rows, in the given order."""
        chosen = np.asarray(rows, np.int64)
        lengths = self.offsets[chosen + 1] - self.offsets[chosen]
        offsets = offsets_of(lengths)
        shifts = np.repeat(self.offsets[chosen] - offsets[:-1], lengths)
        return frozen(Ragged(self.values[np.arange(offsets[-1]) + shifts], offsets))


def offsets_of(lengths: ArrayLike) -> Longs:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def stacked(parts: Sequence[Ragged]) -> Ragged:
    """The rows of one part after those of another."""
    offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
    return frozen(Ragged(np.concatenate([part.values for part in parts]), offsets))


@inline
def span_of(rows: Ragged, row: int) -> tuple[int, int]:
    return rows.offsets[row], rows.offsets[row + 1]


@kernel
def row_of(rows: Ragged, row: int) -> Ints:
    """`Ragged.row` for kernels. A routine may not return an array, and takes `span_of`."""
    start, end = span_of(rows, row)
    return rows.values[start:end]
