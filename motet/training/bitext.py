"""The corpus as word ids, before and after alignment."""

from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints

SCRATCH = "scratch"
"""The parts that only later stages read, and that are not published."""
BITEXT, ALIGNED = f"{SCRATCH}/bitext", f"{SCRATCH}/aligned"
HELD = f"{SCRATCH}/held"  # Bitext of the pairs that are folded in after tuning
OUTSIDE_RULES = f"{SCRATCH}/outside-rules"  # FallbackRules


class Bitext(NamedTuple):
    """Sentence pairs, then the pairs that have gold links, then dictionary entries."""

    source: Ragged
    target: Ragged
    domains: Ints
    """The corpus of each row. Dictionary entries count as a further corpus."""
    sentences: int
    """How many rows are not dictionary entries."""
    gold_links: Ragged

    def sentence_pairs(self) -> tuple[Ragged, Ragged]:
        """Both sides, without the dictionary entries."""
        rows = np.arange(self.sentences)
        return self.source.take(rows), self.target.take(rows)


class AlignedBitext(NamedTuple):
    bitext: Bitext
    links: Ragged
    """Every row's links under the first alignment, then under the second, and so on."""
    first_in_tokens: int = 0
    """The index of the first alignment that was made in the model's own tokens."""

    def corpus(self, alignment: int = 0) -> AlignedCorpus:
        """The sentence pairs under one alignment, for the models that cannot use several."""
        rows = alignment * self.bitext.source.row_count + np.arange(self.bitext.sentences)
        return AlignedCorpus(*self.bitext.sentence_pairs(), self.links.take(rows))
