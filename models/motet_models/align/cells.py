"""Selected cells of the grid, as cell numbers or as (sentence, source, target) positions."""

from typing import NamedTuple, Self

import numpy as np

from motet_models.align.grid import Grid
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags, Longs

PairRange = tuple[int, int]
"""A half-open range of sentence pairs."""


class GridCells(NamedTuple):
    sentences: Longs
    sources: Longs
    """Positions in the sentence."""
    targets: Longs

    @classmethod
    def numbered(cls, grid: Grid, batch: PairRange, numbers: Longs) -> Self:
        offsets = grid.cells.offsets
        numbers = numbers + offsets[batch[0]]
        sentences = np.searchsorted(offsets, numbers, "right") - 1
        sources, targets = np.divmod(numbers - offsets[sentences], sizes(grid.target, sentences))
        return cls(sentences, sources, targets)

    @classmethod
    def linked(cls, links: Ragged, rows: Longs, shift: int = 0) -> Self:
        """The links in some rows. Row 0 is that of sentence pair `shift`."""
        taken = links.take(rows)
        return cls((rows + shift).repeat(taken.lengths // 2), *taken.values.reshape(-1, 2).T)

    def numbers(self, grid: Grid, batch: PairRange) -> Longs:
        starts = grid.cells.offsets[self.sentences] - grid.cells.offsets[batch[0]]
        return np.asarray(starts + self.sources * sizes(grid.target, self.sentences) + self.targets)

    def flags(self, grid: Grid, batch: PairRange) -> Flags:
        """A mask over all the batch's cells that is true for these."""
        first, last = batch
        flags = np.zeros(grid.cells.offsets[last] - grid.cells.offsets[first], np.bool_)
        flags[self.numbers(grid, batch)] = True
        return flags


def sizes(text: Ragged, sentences: Longs) -> Longs:
    return text.offsets[sentences + 1] - text.offsets[sentences]
