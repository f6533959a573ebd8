"""Several alignments of one corpus, from all of which rules are extracted (CASIA 2009)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged, stacked
from motet_models.arrays.types import Ints, Longs


@dataclass(frozen=True, eq=False)
class CombinedCorpus:
    source: Ragged
    target: Ragged
    alignments: Sequence[Ragged]
    """The links of every pair under each alignment, the best first."""

    @staticmethod
    def of(corpus: "AlignedCorpus | CombinedCorpus") -> "CombinedCorpus":
        if isinstance(corpus, CombinedCorpus):
            return corpus
        return CombinedCorpus(corpus.source, corpus.target, [corpus.links])

    def each(self) -> Iterator[AlignedCorpus]:
        return (AlignedCorpus(self.source, self.target, links) for links in self.alignments)

    @cached_property
    def rows(self) -> AlignedCorpus:
        """Every pair under the first alignment, then under the second, and so on."""
        sides = (stacked([side] * len(self.alignments)) for side in (self.source, self.target))
        return AlignedCorpus(next(sides), next(sides), stacked(self.alignments))

    @cached_property
    def pairs(self) -> Ints:
        """The sentence pair of each row."""
        return np.tile(np.arange(self.source.row_count, dtype=np.int32), len(self.alignments))


def distinct_places(keys: Longs) -> tuple[Longs, Longs]:
    """The first occurrence with each key, in order, and how many alignments have it.

    Counting a place again for each alignment would make a rule seen once look common.
    """
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    votes = np.zeros(len(keys), np.int64)
    votes[firsts] = counts
    kept = np.flatnonzero(votes)
    return kept, votes[kept]
