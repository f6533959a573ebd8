"""A class n-gram model (Brown et al. 1992), which judges the contexts that a corpus lacks."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Floats, Ints, frozen
from motet_models.arrays.vocabulary import RESERVED, UNKNOWN
from motet_models.classes import induce_classes
from motet_models.lm.estimate import train_ngram_model
from motet_models.lm.model import NgramModel

_ORDER = 5


class SpokenClasses(NamedTuple):
    classes: Ints
    emissions: Floats
    """log p(word | its class)"""
    model: NgramModel

    @staticmethod
    def of_words(model: NgramModel, size: int) -> "SpokenClasses":
        """With each word a class of its own, for a model that was trained without classes."""
        classes, emissions = np.arange(size, dtype=np.int32), np.zeros(size, np.float32)
        return frozen(SpokenClasses(classes, emissions, model))


def train_classes(text: Ragged, size: int, count: int) -> SpokenClasses:
    classes = induce_classes(text, size, count).copy()
    counts = np.bincount(text.values, minlength=size).clip(1)
    # An unknown word behaves as the rarest ones do.
    classes[UNKNOWN] = np.bincount(classes, counts == counts[len(RESERVED) :].min()).argmax()
    emissions = np.log(counts / np.bincount(classes, counts)[classes]).astype(np.float32)
    model = train_ngram_model(text.mapped(classes), len(RESERVED) + count, _ORDER)
    return frozen(SpokenClasses(classes, emissions, model))
