"""Finds where the two sides of a corpus fall out of line, from their lengths."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_WINDOW = 60
_SHIFTS = (1, -1, 2, -2, 3, -3, 4, -4, 5, -5)
_MATCHING, _UNRELATED = 0.7, 0.3
"""Thresholds of correlation. A translation's length follows its source's (Gale and Church 1993)."""


def find_drift(sources: Sequence[str], targets: Sequence[str]) -> tuple[int, int] | None:
    """The first row that is out of line, roughly, and how many rows later its translation is."""
    if len(sources) < _WINDOW + max(_SHIFTS):
        return None
    source, target = (np.log1p([len(text) for text in side]) for side in (sources, targets))
    is_unrelated = _correlations(source, target) < _UNRELATED
    found = []
    for shift in _SHIFTS if is_unrelated.any() else ():
        shifted = np.roll(target, -shift)
        windows = np.flatnonzero(is_unrelated & (_correlations(source, shifted) > _MATCHING))
        if len(windows):
            end = (windows[0] + 1) * _WINDOW
            rows = slice(max(0, end - 3 * _WINDOW), end)
            gains = _residuals(source[rows], shifted[rows]) - _residuals(source[rows], target[rows])
            found.append((int(rows.start + gains.cumsum().argmax()), shift))
    return min(found, default=None)


def _correlations(one: NDArray[np.float64], other: NDArray[np.float64]) -> NDArray[np.float64]:
    """The correlation in each whole window."""
    sides = (side[: len(side) - len(side) % _WINDOW].reshape(-1, _WINDOW) for side in (one, other))
    first, second = (side - side.mean(axis=1, keepdims=True) for side in sides)
    spread = np.sqrt((first**2).sum(axis=1) * (second**2).sum(axis=1))
    correlations: NDArray[np.float64] = (first * second).sum(axis=1) / (spread + 1e-9)
    return correlations


def _residuals(one: NDArray[np.float64], other: NDArray[np.float64]) -> NDArray[np.float64]:
    residuals: NDArray[np.float64] = np.abs(one - other - np.median(one - other))
    return residuals
