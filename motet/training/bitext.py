"""The corpus as word ids, before and after alignment."""

from typing import NamedTuple

import numpy as np

from motet_models.align.combined import CombinedCorpus
from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged

SCRATCH = "scratch"
"""The parts that only later stages read, and that are not published."""
BITEXT, ALIGNED = f"{SCRATCH}/bitext", f"{SCRATCH}/aligned"
HELD = f"{SCRATCH}/held"  # Bitext of the pairs that are folded in after tuning
OUTSIDE_RULES = f"{SCRATCH}/outside-rules"  # FallbackRules


class Bitext(NamedTuple):
    """Sentence pairs, then the pairs that have gold links, then dictionary entries."""

    source: Ragged
    target: Ragged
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

    def combined(self) -> CombinedCorpus:
        source, target, size = self.bitext.source, self.bitext.target, self.bitext.source.row_count
        starts = range(0, self.links.row_count, size)
        return CombinedCorpus(
            source, target, [self.links.take(range(at, at + size)) for at in starts]
        )

    def sentence_corpora(self) -> list[AlignedCorpus]:
        """The sentence pairs under each alignment."""
        rows, sides = np.arange(self.bitext.sentences), self.bitext.sentence_pairs()
        return [AlignedCorpus(*sides, links.take(rows)) for links in self.combined().alignments]


def aligned_part(view: str) -> str:
    """The AlignedBitext of a view, or of an alignment that some systems have to themselves."""
    return f"{ALIGNED}@{view}"
