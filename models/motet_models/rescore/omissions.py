"""Whether each content word of the source has a translation in a hypothesis."""

import math

import numpy as np

from motet_models.align.lexicon import Lexicon, translation_probability
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, offsets_of, row_of
from motet_models.arrays.types import Doubles, Flags, Longs, frozen
from motet_models.parts import FORWARD_LEXICON
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rules.content import CONTENT_WORDS

CONTENT_KEPT = "content-kept"

_FIRST_CONTENT_WORD = 60
"""An older model knows no content words, and skips the commonest, which a vocabulary has first."""
_ENOUGH, _LEAST = 0.2, 0.01
"""Bounds on a word's summed translation probability, so that synonyms earn nothing more."""


def content_kept(batch: BilingualBatch) -> Doubles:
    """0 if all are there, and about -3 for each that is missing."""
    lexicon = batch.bundle.load(FORWARD_LEXICON, Lexicon)
    words, offsets = batch.source_words
    if CONTENT_WORDS in batch.bundle:
        is_content = batch.bundle.load(CONTENT_WORDS, Flags)[words]
    else:
        is_content = words >= _FIRST_CONTENT_WORD
    content = frozen(Ragged(words[is_content], offsets_of(is_content)[offsets]))
    return _kept(lexicon, content, batch.target_words, batch.hypotheses, batch.bounds)


@kernel
def _kept(
    lexicon: Lexicon, sources: Ragged, targets: Ragged, hypotheses: Ragged, bounds: Longs
) -> Doubles:
    scores = np.zeros(bounds[-1])
    for owner in range(len(bounds) - 1):
        words = row_of(targets, owner)
        probabilities = np.empty(len(words))
        for given in row_of(sources, owner):
            for word in range(len(words)):
                probabilities[word] = translation_probability(lexicon, given, words[word])
            for row in range(bounds[owner], bounds[owner + 1]):
                total = _LEAST
                for place in range(hypotheses.offsets[row], hypotheses.offsets[row + 1]):
                    total += probabilities[hypotheses.values[place]]
                scores[row] += math.log(min(total / _ENOUGH, 1.0))
    return scores
