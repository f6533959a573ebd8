"""IBM Model 3 scores of whole hypotheses, under the alignment that their links begin.

Climbing for each hypothesis would cost more than decoding it. So linked words keep their links,
and each other word in turn takes the position that is then likeliest.
"""

import math

import numpy as np

from motet_models.align.ibm3 import Ibm3, fertility_factor, null_factor, shift_kind
from motet_models.align.lexicon import NULL_WORD, translation_probability
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import span_of
from motet_models.arrays.types import Doubles, Ints, Longs
from motet_models.rescore.linked import LinkedText
from motet_models.rescore.products import multiply
from motet_shared.nbest import UNLINKED


@kernel
def ibm3_logprobs(model: Ibm3, text: LinkedText) -> Doubles:
    """log p(translation, alignment | given sentence)."""
    scores = np.empty(len(text.owners))
    fertilities = np.empty(len(text.given.values), np.int64)
    log_not_spurious = math.log(1 - model.placement.spurious)
    for row, owner in enumerate(text.owners):
        (first, last), (start, end) = span_of(text.given, owner), span_of(text.words, row)
        given = text.given.values[first:last]
        words, links = text.words.values[start:end], text.links[start:end]
        product, logs, nulls = 1.0, len(words) * log_not_spurious, 0
        for position, word in enumerate(given):
            fertilities[position] = 0
            product, logs = multiply(product, logs, model.placement.fertilities[word, 0])
        for step, position in enumerate(links):
            if position != UNLINKED:
                factor = _link_factor(model, given, words, fertilities, step, position)
                product, logs = multiply(product, logs, factor)
                fertilities[position] += 1
        for step, word in enumerate(words):
            if links[step] == UNLINKED:
                best, highest = UNLINKED, null_factor(model.placement, len(words), nulls)
                highest *= translation_probability(model.lexicon, NULL_WORD, word)
                for position in range(len(given)):
                    factor = _link_factor(model, given, words, fertilities, step, position)
                    if factor > highest:
                        best, highest = position, factor
                product, logs = multiply(product, logs, highest)
                if best == UNLINKED:
                    nulls += 1
                else:
                    fertilities[best] += 1
        scores[row] = logs + math.log(product)
    return scores


@inline
def _link_factor(
    model: Ibm3, given: Ints, words: Ints, fertilities: Longs, step: int, position: int
) -> float:
    """What one more link multiplies the probability by."""
    placement, word = model.placement, given[position]
    distortion: float = placement.distortions[shift_kind(step, position, len(given), len(words))]
    translation = translation_probability(model.lexicon, word, words[step])
    return translation * distortion * fertility_factor(placement, word, fertilities[position])
