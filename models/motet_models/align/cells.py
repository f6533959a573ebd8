"""Some cells of a batch of the grid, both by their number and by the words that meet in them."""

from typing import NamedTuple, Self

import numpy as np

from motet_models.align.grid import Grid
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags, Longs

Batch = tuple[int, int]
"""A half-open range of sentence pairs."""


class Cells(NamedTuple):
    sentences: Longs
    sources: Longs
    """Positions in the sentence."""
    targets: Longs

    @classmethod
    def numbered(cls, grid: Grid, batch: Batch, numbers: Longs) -> Self:
        offsets = grid.cells.offsets
        numbers = numbers + offsets[batch[0]]
        sentences = np.searchsorted(offsets, numbers, "right") - 1
        return cls(
            sentences, *np.divmod(numbers - offsets[sentences], sizes(grid.target, sentences))
        )

    @classmethod
    def linked(cls, links: Ragged, rows: Longs, shift: int = 0) -> Self:
        """The links in some rows. Row 0 is that of sentence pair `shift`."""
        taken = links.take(rows)
        return cls((rows + shift).repeat(taken.lengths // 2), *taken.values.reshape(-1, 2).T)

    def numbers(self, grid: Grid, batch: Batch) -> Longs:
        starts = grid.cells.offsets[self.sentences] - grid.cells.offsets[batch[0]]
        return np.asarray(starts + self.sources * sizes(grid.target, self.sentences) + self.targets)

    def flags(self, grid: Grid, batch: Batch) -> Flags:
        """True for these among all the batch's cells."""
        first, last = batch
        flags = np.zeros(grid.cells.offsets[last] - grid.cells.offsets[first], np.bool_)
        flags[self.numbers(grid, batch)] = True
        return flags


def sizes(text: Ragged, sentences: Longs) -> Longs:
    return text.offsets[sentences + 1] - text.offsets[sentences]
