"""Every co-occurrence of a source word and a target word in a corpus, numbered once.

Alignment models then keep their parameters in plain arrays, and training needs no hashing.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, offsets_of, row_of
from motet_models.arrays.types import Flags, Ints, Longs, frozen

_BATCH_CELLS = 200_000

PairRange = tuple[int, int]
"""A half-open range of sentence pairs."""


class Grid(NamedTuple):
    source: Ragged
    target: Ragged
    cells: Ragged
    """For each sentence pair, a matrix of word-pair numbers, with a row for each source word."""
    pair_sources: Ints
    pair_targets: Ints


def build_grid(source: Ragged, target: Ragged) -> Grid:
    offsets = offsets_of(source.lengths * target.lengths)
    by_word = np.argsort(source.values, kind="stable")
    words = int(target.values.max(initial=0)) + 1
    cells, sources, targets = _number_pairs(source, target, offsets, source.owners, by_word, words)
    return frozen(Grid(source, target, Ragged(cells, offsets), sources.copy(), targets.copy()))


def batches(source: Ragged, target: Ragged) -> Iterator[PairRange]:
    """Ranges of sentence pairs that take about the same work."""
    work = offsets_of(source.lengths * target.lengths)[:-1] // _BATCH_CELLS
    starts = np.unique(work, return_index=True)[1].tolist()
    return pairwise([*starts, source.row_count])


@kernel
def _number_pairs(
    source: Ragged, target: Ragged, offsets: Longs, sentences: Longs, by_word: Longs, words: int
) -> tuple[Ints, Ints, Ints]:
    cells = np.empty(offsets[-1], np.int32)
    # Only the pages that are written take up memory.
    sources, targets = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.int32)
    latest_pair = np.full(words, -1, np.int64)
    count = 0
    for token in by_word:
        word, sentence = source.values[token], sentences[token]
        partners = row_of(target, sentence)
        row = offsets[sentence] + (token - source.offsets[sentence]) * len(partners)
        for column, partner in enumerate(partners):
            if latest_pair[partner] < 0 or sources[latest_pair[partner]] != word:
                latest_pair[partner], sources[count], targets[count] = count, word, partner
                count += 1
            cells[row + column] = latest_pair[partner]
    return cells, sources[:count], targets[:count]


class GridCells(NamedTuple):
    """Some cells of the grid, by sentence pair and position."""

    sentences: Longs
    sources: Longs
    targets: Longs

    @classmethod
    def numbered(cls, grid: Grid, batch: PairRange, numbers: Longs) -> Self:
        offsets = grid.cells.offsets
        numbers = numbers + offsets[batch[0]]
        sentences = np.searchsorted(offsets, numbers, "right") - 1
        sources, targets = np.divmod(numbers - offsets[sentences], sizes(grid.target, sentences))
        return cls(sentences, sources, targets)

    @classmethod
    def linked(cls, links: Ragged, shift: int = 0) -> Self:
        """The cells of the links. Row 0 is that of sentence pair `shift`."""
        return cls(links.owners[::2] + shift, *links.values.reshape(-1, 2).T)

    def tokens(self, source: Ragged, target: Ragged) -> tuple[Longs, Longs]:
        """The two words of each cell, as positions in the whole texts."""
        sources = source.offsets[self.sentences] + self.sources
        return sources, target.offsets[self.sentences] + self.targets

    def flags(self, grid: Grid, batch: PairRange) -> Flags:
        """A mask over all the batch's cells that is true for these."""
        first, last = grid.cells.offsets[list(batch)]
        starts = grid.cells.offsets[self.sentences] - first
        flags = np.zeros(last - first, np.bool_)
        flags[starts + self.sources * sizes(grid.target, self.sentences) + self.targets] = True
        return flags


def sizes(text: Ragged, sentences: Longs) -> Longs:
    return text.offsets[sentences + 1] - text.offsets[sentences]
