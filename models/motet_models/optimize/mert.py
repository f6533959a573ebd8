"""Minimum error rate training (Och 2003): exact line searches on corpus BLEU."""

import numpy as np

from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.heap import entry_index, entry_score, heap_entry, pop, push
from motet_models.arrays.types import Doubles, Floats, Longs
from motet_models.optimize.bleu import STATISTICS, bleu_of
from motet_models.optimize.sample import Sample

_MOST_SWEEPS = 2
_LEAST_GAIN = 0.01
_NARROWEST = 1e-4
"""A stretch of line under this share of the reach is taken for rounding noise."""


def climb(sample: Sample, start: Doubles, reach: float, random: np.random.Generator) -> Doubles:
    """Searches along each axis and as many random directions, by at most `reach` at a time."""
    weights, scores = start.copy(), sample.weighted(start)
    for _ in range(_MOST_SWEEPS):
        oblique = random.normal(size=(len(start), len(start)))
        oblique /= np.linalg.norm(oblique, axis=1, keepdims=True)
        gained = 0.0
        for direction in random.permutation(np.vstack((np.eye(len(start)), oblique))):
            slopes = sample.weighted(direction)
            step, gain = line_search(scores, slopes, sample.statistics, sample.bounds, reach)
            if gain > _LEAST_GAIN:
                weights += step * direction
                scores += np.float32(step) * slopes
                gained += gain
        if not gained:
            break
    return weights


@kernel
def line_search(
    scores: Floats, slopes: Floats, statistics: Floats, bounds: Longs, reach: float
) -> tuple[float, float]:
    """The step within ±reach at which `scores + step * slopes` does best, and the BLEU gained."""
    leaders = np.zeros(len(bounds) - 1, np.int64)
    at_zero, totals = np.zeros(STATISTICS), np.zeros(STATISTICS)
    for sentence in range(len(leaders)):
        leader = bounds[sentence]
        for row in range(bounds[sentence], bounds[sentence + 1]):
            if scores[row] > scores[leader]:
                leader = row
        leaders[sentence] = leader
        _add_row(at_zero, statistics, leader, 1.0)

    crossings, rivals = np.empty(len(scores), np.int64), np.empty(len(scores), np.int64)
    changes = np.empty((len(scores), 2), np.int64)
    start_bleu = bleu_of(at_zero)
    best_step, best_bleu = 0.0, start_bleu
    for sign in (1.0, -1.0):
        # Follow each sentence's upper envelope outwards, and note where its leader changes.
        pending = 0
        for sentence in range(len(leaders)):
            leader, count = leaders[sentence], 0
            at_reach = scores[leader] + sign * reach * slopes[leader]
            for row in range(bounds[sentence], bounds[sentence + 1]):
                rivals[count] = row
                count += scores[row] + sign * reach * slopes[row] > at_reach
            while count:
                successor, nearest, remaining = leader, reach, 0
                for rival in rivals[:count]:
                    closing = sign * (np.float64(slopes[rival]) - slopes[leader])
                    if closing > 0:
                        crossing = (np.float64(scores[leader]) - scores[rival]) / closing
                        if crossing < nearest:
                            successor, nearest = rival, crossing
                        rivals[remaining] = rival
                        remaining += crossing < reach
                if successor != leader:
                    changes[pending, 0], changes[pending, 1] = leader, successor
                    push(crossings, pending, heap_entry(-nearest, pending))
                    pending += 1
                leader, count = successor, remaining

        for column in range(STATISTICS):
            totals[column] = at_zero[column]
        while pending:
            entry = pop(crossings, pending)
            pending -= 1
            _add_row(totals, statistics, changes[entry_index(entry), 0], -1.0)
            _add_row(totals, statistics, changes[entry_index(entry), 1], 1.0)
            near, far = -entry_score(entry), -entry_score(crossings[0]) if pending else reach
            if far - near > _NARROWEST * reach and bleu_of(totals) > best_bleu:
                best_step, best_bleu = sign * (near + far) / 2, bleu_of(totals)
    return best_step, best_bleu - start_bleu


@inline
def _add_row(totals: Doubles, statistics: Floats, row: int, factor: float) -> None:
    for column in range(STATISTICS):
        totals[column] += factor * statistics[row, column]
