"""A parallel corpus with its word alignment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import frozen


class AlignedCorpus(NamedTuple):
    source: Ragged
    target: Ragged
    links: Ragged
    """For each sentence pair: source position, target position, source position, and so on."""


def stacked(parts: Sequence[Ragged]) -> Ragged:
    """The rows of one part after those of another."""
    offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
    return frozen(Ragged(np.concatenate([part.values for part in parts]), offsets))
