"""The rescorer's features. To add one, write a function of a batch and list it in FEATURES."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from motet_models.arrays.types import Doubles
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON
from motet_models.rescore.batch import ORDERS
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.ibm1 import ibm1_backward, ibm1_forward
from motet_models.rescore.posteriors import length_posteriors, ngram_posteriors
from motet_models.rescore.risk import EXPECTED_BLEU, expected_bleu

MARGIN = "margin"


class Feature(NamedTuple):
    names: tuple[str, ...]
    compute: Callable[[BilingualBatch], Doubles]
    """Gives a row for each hypothesis, and a column for each name."""
    parts: tuple[str, ...] = ()
    """What it reads from a bundle. A model without them goes without the feature."""


def length_ratio(batch: BilingualBatch) -> Doubles:
    """Target tokens for each source token."""
    source_lengths = np.array([max(len(sentence.tokens), 1) for sentence in batch.sentences])
    ratios: Doubles = batch.lengths / source_lengths[batch.owners]
    return ratios


FEATURES = (
    Feature((MARGIN,), lambda batch: batch.margins),
    Feature(tuple(f"{order + 1}-gram-posterior" for order in range(ORDERS)), ngram_posteriors),
    Feature((EXPECTED_BLEU,), expected_bleu),
    Feature(("length-posterior",), length_posteriors),
    Feature(("ibm1-forward",), ibm1_forward, (FORWARD_LEXICON,)),
    Feature(("ibm1-backward",), ibm1_backward, (BACKWARD_LEXICON,)),
    Feature(("length-ratio",), length_ratio),
)
