"""How well one word stands for another, from 0 to 1 (He et al. 2008)."""

import math

import numpy as np

from motet_models.align.lexicon import Lexicon, translation_probability
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Ints

_SHARPNESS = 3.0
UNRELATED = math.exp(-_SHARPNESS)


@kernel
def form_similarities(spellings: Ragged) -> Doubles:
    """By the share of the longer word that their common beginning covers."""
    letters, offsets = spellings
    count = len(offsets) - 1
    similarities = np.full((count, count), UNRELATED)
    for one in range(count):
        for other in range(one + 1):
            sizes = offsets[one + 1] - offsets[one], offsets[other + 1] - offsets[other]
            common = 0
            while (
                common < min(sizes)
                and letters[offsets[one] + common] == letters[offsets[other] + common]
            ):
                common += 1
            if common:
                similarity = math.exp(_SHARPNESS * (common / max(sizes) - 1))
                similarities[one, other] = similarities[other, one] = similarity
    return similarities


@kernel
def pair_probabilities(lexicon: Lexicon, givens: Ints, words: Ints) -> Doubles:
    """p(word | given), with a row for each given."""
    probabilities = np.empty((len(givens), len(words)))
    for row in range(len(givens)):
        for column in range(len(words)):
            probabilities[row, column] = translation_probability(
                lexicon, givens[row], words[column]
            )
    return probabilities
