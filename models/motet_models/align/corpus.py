"""A parallel corpus with its word alignment."""

from typing import NamedTuple

from motet_models.arrays.ragged import Ragged


class AlignedCorpus(NamedTuple):
    source: Ragged
    target: Ragged
    links: Ragged
    """For each sentence pair: source position, target position, source position, and so on."""
