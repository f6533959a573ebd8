"""Whether each content word of the source has a translation in a hypothesis."""

import math

import numpy as np

from motet_models.align.lexicon import Lexicon, translation_probability
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.types import Doubles, Longs
from motet_models.parts import FORWARD_LEXICON
from motet_models.rescore.bilingual import BilingualBatch

CONTENT_KEPT = "content-kept"

_FIRST_CONTENT_WORD = 60
"""A vocabulary starts with the commonest words, which a translation may well leave out."""
_ENOUGH, _LEAST = 0.2, 0.01
"""Bounds on a word's summed translation probability, so that synonyms earn nothing more."""


def content_kept(batch: BilingualBatch) -> Doubles:
    """0 if all are there, and about -3 for each that is missing."""
    lexicon = batch.bundle.load(FORWARD_LEXICON, Lexicon)
    return _kept(lexicon, batch.source_words, batch.target_words, batch.hypotheses, batch.bounds)


@kernel
def _kept(
    lexicon: Lexicon, sources: Ragged, targets: Ragged, hypotheses: Ragged, bounds: Longs
) -> Doubles:
    scores = np.zeros(bounds[-1])
    for owner in range(len(bounds) - 1):
        words = row_of(targets, owner)
        probabilities = np.empty(len(words))
        for given in row_of(sources, owner):
            if given < _FIRST_CONTENT_WORD:
                continue
            for word in range(len(words)):
                probabilities[word] = translation_probability(lexicon, given, words[word])
            for row in range(bounds[owner], bounds[owner + 1]):
                total = _LEAST
                for place in range(hypotheses.offsets[row], hypotheses.offsets[row + 1]):
                    total += probabilities[hypotheses.values[place]]
                scores[row] += math.log(min(total / _ENOUGH, 1.0))
    return scores
