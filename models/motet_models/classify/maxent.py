"""Binary maximum-entropy classification over indicator features, with a Gaussian prior."""

import math
from typing import NamedTuple

import numpy as np

from motet_models.arrays.adagrad import adagrad_step
from motet_models.arrays.bits import float_of
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.table import MISSING, Table, lookup, table_of
from motet_models.arrays.types import Doubles, Flags, Ints, Longs, frozen

NO_FEATURE = -1
_LEARNING_RATE = 0.2
_MIN_UPDATES = 200_000  # few examples need more passes


class MaxEnt(NamedTuple):
    """The log-odds of a true label are the bias plus the weights of the example's features."""

    weights: Table
    """From a feature's key to the bits of its weight."""
    bias: float


@inline
def feature_weight(model: MaxEnt, key: int) -> float:
    bits = lookup(model.weights, key)
    return 0.0 if bits == MISSING else float_of(bits)


def train_maxent(
    keys: Longs,
    labels: Flags,
    *,
    variance: float = 1.0,
    min_count: int = 2,
    passes: int = 5,
    seed: int = 0,
    hinge: bool = False,
) -> MaxEnt:
    """Fits by AdaGrad. `keys` has a row for each example, with NO_FEATURE in unused columns.

    Features seen fewer than `min_count` times get no weight. With `hinge`, the loss is that of a
    support vector machine, and the sum of the weights is a margin in place of log-odds.
    """
    features, counts = np.unique(keys, return_counts=True)
    kept = (counts >= min_count) & (features != NO_FEATURE)
    features, counts = features[kept], counts[kept]
    examples = _feature_numbers(frozen(np.ascontiguousarray(keys, np.int64).view()), features)
    truths = np.array(labels, np.bool_)

    # Each occurrence of a feature bears its share of the prior. The bias comes last, and has none.
    decays = np.append(1 / (variance * counts), 0.0)
    weights, squares = np.zeros(len(decays)), np.full(len(decays), 0.1)
    random = np.random.default_rng(seed)
    for _ in range(max(passes, _MIN_UPDATES // max(len(truths), 500))):
        order = random.permutation(len(truths))
        _train_pass(examples[order], truths[order], decays, weights, squares, hinge)
    table = table_of(features, weights[:-1].astype(np.float32).view(np.int32))
    return frozen(MaxEnt(table, float(weights[-1])))


@kernel
def _feature_numbers(keys: Longs, features: Longs) -> Ints:
    """Each key's place in `features`, or MISSING, and a last column for the bias."""
    places = table_of(features, np.arange(len(features)).astype(np.int32))
    numbers = np.empty((len(keys), keys.shape[1] + 1), np.int32)
    for example in range(len(keys)):
        for column in range(keys.shape[1]):
            numbers[example, column] = lookup(places, keys[example, column])
        numbers[example, -1] = len(features)
    return numbers


@kernel
def _train_pass(
    examples: Ints, labels: Flags, decays: Doubles, weights: Doubles, squares: Doubles, hinge: bool
) -> None:
    for example in range(len(examples)):
        log_odds = 0.0
        for feature in examples[example]:
            if feature != MISSING:
                log_odds += weights[feature]
        sign = 2.0 * labels[example] - 1
        error = -sign * (sign * log_odds < 1 if hinge else 1 / (1 + math.exp(sign * log_odds)))
        for feature in examples[example]:
            if feature != MISSING:
                gradient = error + decays[feature] * weights[feature]
                adagrad_step(weights, squares, feature, gradient, _LEARNING_RATE)
