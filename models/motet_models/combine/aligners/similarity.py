"""Word similarities from 0 to 1 (He et al. 2008)."""

import math

import numpy as np

from motet_models.align.lexicon import Lexicon, translation_probability
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.types import Doubles, Ints

_SHARPNESS = 3.0
UNRELATED = math.exp(-_SHARPNESS)


@kernel
def form_similarities(spellings: Ragged) -> Doubles:
    """Similarity by the share of the longer word that the common prefix covers."""
    count = len(spellings.offsets) - 1
    similarities = np.full((count, count), UNRELATED)
    for one in range(count):
        word = row_of(spellings, one)
        for other in range(one + 1):
            earlier, common = row_of(spellings, other), 0
            while common < min(len(word), len(earlier)) and word[common] == earlier[common]:
                common += 1
            if common:
                similarity = math.exp(_SHARPNESS * (common / max(len(word), len(earlier)) - 1))
                similarities[one, other] = similarities[other, one] = similarity
    return similarities


@kernel
def pair_probabilities(lexicon: Lexicon, givens: Ints, words: Ints) -> Doubles:
    """p(word | given), with a row for each given."""
    probabilities = np.empty((len(givens), len(words)))
    for row, given in enumerate(givens):
        for column, word in enumerate(words):
            probabilities[row, column] = translation_probability(lexicon, given, word)
    return probabilities
