"""A MaxEnt model of whether two neighbouring blocks swap, from their boundary words.

After Xiong et al. (2006). Each feature looks at one side of one block, so the source side can be
scored for every span before search, and the target side is one table look-up for each word.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Floats, Ints, Longs, frozen
from motet_models.classify.features import feature_keys, summed_weights
from motet_models.classify.maxent import MaxEnt, train_maxent
from motet_models.rules.orientations import reordering_examples

LEFT, RIGHT = range(2)
FIRST, LAST = range(2)
_TARGET_TEMPLATES = 4

SpanFeatures = Callable[[Longs, Longs], Sequence[Ints]]
"""From the starts and ends of source spans, as positions in a text, to their feature values."""


class OrderModel(NamedTuple):
    classifier: MaxEnt
    """Gives the log-odds of an inversion."""
    target_odds: Floats
    """Its weights by (target word, LEFT or RIGHT block, FIRST or LAST word)."""


def boundary_words(text: Ragged) -> SpanFeatures:
    return lambda starts, ends: (text.values[starts], text.values[ends - 1])


def train_order_model(
    corpus: AlignedCorpus, describe: SpanFeatures, target_size: int
) -> OrderModel:
    examples = reordering_examples(corpus)
    source, target = (side.offsets[examples["sentence"]] for side in corpus[:2])
    start, middle, end = (source + examples[field] for field in ("start", "middle", "end"))
    target_words = [
        words
        for block in ("left_target", "right_target")
        for words in boundary_words(corpus.target)(
            target + examples[f"{block}_start"], target + examples[f"{block}_end"]
        )
    ]
    keys = feature_keys([*target_words, *describe(start, middle), *describe(middle, end)])
    classifier = train_maxent(keys, examples["inverted"])

    every_word = feature_keys([np.arange(target_size, dtype=np.int32)] * _TARGET_TEMPLATES)
    target_odds = summed_weights(classifier, frozen(every_word.reshape(-1, 1)))
    return frozen(OrderModel(classifier, target_odds.reshape(-1, 2, 2)))


def source_odds(model: OrderModel, describe: SpanFeatures, starts: Longs, ends: Longs) -> Floats:
    """What each span adds to the log-odds as the LEFT block, and as the RIGHT one."""
    values = describe(starts, ends)
    keys = feature_keys([*values, *values], _TARGET_TEMPLATES).reshape(-1, len(values))
    return summed_weights(model.classifier, frozen(keys)).reshape(-1, 2)
