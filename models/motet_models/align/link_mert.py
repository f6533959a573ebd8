"""Minimum error rate training (Och 2003) of an aligner's weights, on alignment error rate."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.types import Doubles

_SWEEPS = 2
_RADIUS = 2.0
_NARROWEST = 1e-4
"""A narrower interval of steps is rounding noise."""


class AlignmentLists(NamedTuple):
    """As many alignments for each sentence pair. Arrays go by pair, then by alignment."""

    features: Doubles
    counts: Doubles
    """How many of its links are gold links, and how many it has plus how many the gold has."""

    def error_rate(self, weights: Doubles) -> float:
        best = (self.features @ weights).argmax(axis=1)
        return float(_error_rates(self.counts[np.arange(len(best)), best].sum(axis=0)))


def minimise_errors(lists: AlignmentLists, start: Doubles, random: np.random.Generator) -> Doubles:
    """Searches along each axis, and as many random directions."""
    weights = start.copy()
    for _ in range(_SWEEPS):
        slants = random.normal(size=(len(start), len(start))) / np.sqrt(len(start))
        for direction in random.permutation(np.vstack((np.eye(len(start)), slants))):
            moved = weights + line_search(lists, weights, direction) * direction
            if lists.error_rate(moved) < lists.error_rate(weights):
                weights = moved
    return weights


def line_search(lists: AlignmentLists, weights: Doubles, direction: Doubles) -> float:
    """The best step. It follows every pair's upper envelope from the least step to the greatest."""
    slopes = lists.features @ direction
    scores = lists.features @ weights - _RADIUS * slopes
    pairs, best = np.arange(len(scores)), scores.argmax(axis=1)
    steps, changes = [np.zeros(1)], [lists.counts[pairs, best].sum(axis=0, keepdims=True)]
    while len(pairs):
        closing = slopes[pairs] - slopes[pairs, best, None]
        leads = scores[pairs, best, None] - scores[pairs]
        crossings = np.divide(leads, closing, np.full(leads.shape, np.inf), where=closing > 0)
        successors, nearest = crossings.argmin(axis=1), crossings.min(axis=1)
        crosses = nearest < 2 * _RADIUS
        steps.append(nearest[crosses])
        changes.append((lists.counts[pairs, successors] - lists.counts[pairs, best])[crosses])
        pairs, best = pairs[crosses], successors[crosses]
    starts = np.concatenate(steps).clip(0)
    order = np.argsort(starts, kind="stable")
    edges = np.append(starts[order], 2 * _RADIUS)
    errors = _error_rates(np.concatenate(changes)[order].cumsum(axis=0))
    chosen = np.where(np.diff(edges) > _NARROWEST, errors, np.inf).argmin()
    return float(edges[chosen : chosen + 2].mean() - _RADIUS)


def _error_rates(counts: Doubles) -> Doubles:
    rates: Doubles = 1 - 2 * counts[..., 0] / np.maximum(counts[..., 1], 1)
    return rates
