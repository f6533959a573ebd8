"""A parallel corpus with its word alignment."""

from typing import NamedTuple

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Longs


class AlignedCorpus(NamedTuple):
    source: Ragged
    target: Ragged
    links: Ragged
    """For each sentence pair: source position, target position, source position, and so on."""

    def link_ends(self) -> tuple[Longs, Longs]:
        """The source token and the target token of each link, as positions in the whole text."""
        sentences, positions = self.links.owners[::2], self.links.values
        sources = self.source.offsets[sentences] + positions[0::2]
        return sources, self.target.offsets[sentences] + positions[1::2]
