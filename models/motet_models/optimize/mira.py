"""Batch MIRA (Cherry and Foster 2012), with hope and fear hypotheses."""

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Doubles, Longs
from motet_models.optimize.bleu import REFERENCE_LENGTH, STATISTICS, bleu_of
from motet_models.optimize.sample import TuningSample

_PASSES = 15
_LONGEST_STEP = 0.01
_DECAY = 0.999


def mira(sample: TuningSample, start: Doubles, random: np.random.Generator) -> Doubles:
    """The mean of the weights over all steps."""
    order = np.concatenate([random.permutation(len(sample.sizes)) for _ in range(_PASSES)])
    background = sample.statistics[sample.best_rows(start)].sum(axis=0, dtype=np.float64)
    return _learn(sample, order, start.copy(), background.clip(1))


@kernel
def _learn(sample: TuningSample, order: Longs, weights: Doubles, background: Doubles) -> Doubles:
    """Runs the updates. A hypothesis gains the BLEU it adds to a decaying background corpus."""
    features, statistics, bounds = sample
    mean, joined = np.zeros(len(weights)), np.zeros(STATISTICS)
    for sentence in order:
        first, size = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        scores, gains = np.zeros(size), np.zeros(size)
        for feature, weight in enumerate(weights):
            for rank in range(size):
                scores[rank] += weight * features[feature, first + rank]
        best = hope = fear = 0
        for rank in range(size):
            for column in range(STATISTICS):
                joined[column] = background[column] + statistics[first + rank, column]
            gains[rank] = bleu_of(joined) / 100 * background[REFERENCE_LENGTH]
            if scores[rank] > scores[best]:
                best = rank
            if scores[rank] + gains[rank] > scores[hope] + gains[hope]:
                hope = rank
            if scores[rank] - gains[rank] > scores[fear] - gains[fear]:
                fear = rank

        loss, distance = gains[hope] - gains[fear] - (scores[hope] - scores[fear]), 0.0
        for values in features:
            distance += (values[first + hope] - values[first + fear]) ** 2
        step = min(_LONGEST_STEP, loss / distance) if loss > 0 and distance > 0 else 0.0
        for feature, values in enumerate(features):
            weights[feature] += step * (values[first + hope] - values[first + fear])
            mean[feature] += weights[feature] / len(order)
        for column in range(STATISTICS):
            background[column] = _DECAY * background[column] + statistics[first + best, column]
    return mean
