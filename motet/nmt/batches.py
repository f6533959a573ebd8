"""Examples as subword ids, and the batches of one pass over them."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Floats, Longs

PADDING = -100
"""PyTorch's and Transformers' label for a position that does not count."""
_CHUNKS_IN_A_STEP = 4
"""A step takes several chunks of different lengths. One length a step would bias its gradient."""


class Batch(NamedTuple):
    source: Tensor
    target: Tensor
    """It ends with the end-of-sentence token. Both sides are padded with PADDING."""

    @property
    def labels(self) -> Tensor:
        return self.target[self.target != PADDING]


class Examples(NamedTuple):
    source: Ragged
    target: Ragged
    chances: Floats
    """The probability that a pass takes each example."""

    def take(self, rows: Longs) -> Self:
        return type(self)(self.source.take(rows), self.target.take(rows), self.chances[rows])

    def within(self, length: int) -> Self:
        """The examples that are no longer on either side."""
        return self.take(
            np.flatnonzero(np.maximum(self.source.lengths, self.target.lengths) <= length)
        )

    @property
    def tokens_in_a_pass(self) -> float:
        return float(self.target.lengths @ self.chances)

    def batch(self, rows: Longs, device: torch.device) -> Batch:
        return Batch(*(_padded(side, rows).to(device) for side in (self.source, self.target)))

    def steps(self, tokens: int, random: np.random.Generator) -> Iterator[list[Longs]]:
        """One pass. Each step has about this many target tokens, in chunks of similar rows."""
        rows = np.flatnonzero(random.random(len(self.chances)) < self.chances)
        widths, sources = _padded_length(self.target.lengths[rows]), self.source.lengths[rows]
        order = np.lexsort((random.random(len(rows)), sources))
        chunks = []
        for width in np.unique(widths):
            alike = rows[order[widths[order] == width]]
            size = max(tokens // _CHUNKS_IN_A_STEP // width, 1)
            chunks += np.split(alike, range(size, len(alike), size))
        shuffled = [chunks[at] for at in random.permutation(len(chunks))]
        for start in range(0, len(shuffled), _CHUNKS_IN_A_STEP):
            yield shuffled[start : start + _CHUNKS_IN_A_STEP]


def _padded_length(lengths: Longs) -> Longs:
    """Keeps three significant bits. oneDNN compiles kernels for each shape, so few must occur."""
    steps: Longs = 1 << np.maximum(np.log2(lengths).astype(np.int64) - 2, 0)
    return -(-lengths // steps) * steps


def _padded(text: Ragged, rows: Longs) -> Tensor:
    chosen = text.take(rows)
    is_token = np.arange(_padded_length(chosen.lengths).max()) < chosen.lengths[:, None]
    padded = np.full(is_token.shape, PADDING)
    padded[is_token] = chosen.values
    return torch.from_numpy(padded)
