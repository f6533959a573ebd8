"""A confidence interval for the difference between two systems, by bootstrap (Koehn 2004)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000
CONFIDENCE = 0.95

Score = Callable[[NDArray[np.float64]], float]
"""A corpus's score, from the sum of its sentences' rows of statistics."""


class Difference(NamedTuple):
    """The second system's score less the first's."""

    observed: float
    low: float
    high: float


def bootstrap_difference(
    first: ArrayLike, second: ArrayLike, score: Score, confidence: float = CONFIDENCE
) -> Difference:
    """A deterministic percentile interval, from each system's statistics for the same sentences."""
    baseline, candidate = np.asarray(first, np.float64), np.asarray(second, np.float64)
    random, size = np.random.default_rng(0), len(baseline)
    differences = []
    for _ in range(RESAMPLES):
        drawn = np.bincount(random.integers(size, size=size), minlength=size)
        differences.append(score(drawn @ candidate) - score(drawn @ baseline))
    low, high = np.quantile(differences, [(1 - confidence) / 2, (1 + confidence) / 2])
    observed = score(candidate.sum(axis=0)) - score(baseline.sum(axis=0))
    return Difference(float(observed), float(low), float(high))
