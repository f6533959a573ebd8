"""Minimum error rate training (Och 2003): exact line searches on corpus BLEU."""

import numpy as np

from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.heap import entry_index, entry_score, heap_entry, pop, push
from motet_models.arrays.types import Doubles, Floats, Longs
from motet_models.optimize.bleu import STATISTICS, bleu_of
from motet_models.optimize.sample import TuningSample

_MOST_SWEEPS = 2
_LEAST_GAIN = 0.01
_NARROWEST = 1e-4
"""An interval under this share of the radius is ignored as rounding noise."""


def mert(
    sample: TuningSample, start: Doubles, radius: float, random: np.random.Generator
) -> Doubles:
    """Searches along each axis and as many random directions, by at most `radius` at a time."""
    weights, scores = start.copy(), sample.weighted(start)
    for _ in range(_MOST_SWEEPS):
        directions = random.normal(size=(len(start), len(start)))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        gained = 0.0
        for direction in random.permutation(np.vstack((np.eye(len(start)), directions))):
            slopes = sample.weighted(direction)
            step, gain = line_search(scores, slopes, sample.statistics, sample.bounds, radius)
            if gain > _LEAST_GAIN:
                weights += step * direction
                scores += np.float32(step) * slopes
                gained += gain
        if not gained:
            break
    return weights


@kernel
def line_search(
    scores: Floats, slopes: Floats, statistics: Floats, bounds: Longs, radius: float
) -> tuple[float, float]:
    """The step within ±radius at which `scores + step * slopes` is best, and the BLEU gained."""
    best_rows = np.zeros(len(bounds) - 1, np.int64)
    at_zero = np.zeros(STATISTICS)
    for sentence in range(len(best_rows)):
        best = bounds[sentence]
        for row in range(bounds[sentence], bounds[sentence + 1]):
            if scores[row] > scores[best]:
                best = row
        best_rows[sentence] = best
        _add_row(at_zero, statistics, best, 1.0)

    crossings, candidates = np.empty(len(scores), np.int64), np.empty(len(scores), np.int64)
    changes = np.empty((len(scores), 2), np.int64)
    start_bleu = bleu_of(at_zero)
    best_step, best_bleu = 0.0, start_bleu
    for sign in (1.0, -1.0):
        # Follow each sentence's upper envelope outwards, and note where its best row changes.
        pending = 0
        for sentence in range(len(best_rows)):
            best, count = best_rows[sentence], 0
            at_radius = scores[best] + sign * radius * slopes[best]
            for row in range(bounds[sentence], bounds[sentence + 1]):
                candidates[count] = row
                count += scores[row] + sign * radius * slopes[row] > at_radius
            while count:
                successor, nearest, remaining = best, radius, 0
                for candidate in candidates[:count]:
                    closing = sign * (np.float64(slopes[candidate]) - slopes[best])
                    if closing > 0:
                        crossing = (np.float64(scores[best]) - scores[candidate]) / closing
                        if crossing < nearest:
                            successor, nearest = candidate, crossing
                        candidates[remaining] = candidate
                        remaining += crossing < radius
                if successor != best:
                    changes[pending, 0], changes[pending, 1] = best, successor
                    push(crossings, pending, heap_entry(-nearest, pending))
                    pending += 1
                best, count = successor, remaining

        totals = at_zero.copy()
        while pending:
            entry = pop(crossings, pending)
            pending -= 1
            _add_row(totals, statistics, changes[entry_index(entry), 0], -1.0)
            _add_row(totals, statistics, changes[entry_index(entry), 1], 1.0)
            near, far = -entry_score(entry), -entry_score(crossings[0]) if pending else radius
            if far - near > _NARROWEST * radius and bleu_of(totals) > best_bleu:
                best_step, best_bleu = sign * (near + far) / 2, bleu_of(totals)
    return best_step, best_bleu - start_bleu


@inline
def _add_row(totals: Doubles, statistics: Floats, row: int, factor: float) -> None:
    for column in range(STATISTICS):
        totals[column] += factor * statistics[row, column]
