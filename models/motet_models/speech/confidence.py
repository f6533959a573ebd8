"""How sure a recogniser is of each word of its lattice, over all the paths that have the word.

A lattice spreads one word over many arcs, so the best path can have a word that most of the
probability is against. These lattices have no times, so a node's time is estimated from the
letters before and after it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from motet_models.arrays.types import Doubles
from motet_shared.word_lattice import WordLattice, log_sum

_Arc = tuple[int, int, float, int]
"""The node that it leaves, the one that it reaches, its log-score and its letters."""


def word_confidences(lattice: WordLattice) -> Doubles:
    """For each arc, the posterior of all the arcs with its word that overlap it in time."""
    starts, ends, last = np.array(lattice.starts), np.array(lattice.ends), lattice.ends[-1]
    scores, letters = [*map(sum, lattice.scores)], [len(word) + 1 for word in lattice.words]
    forward, before = _sums(0, zip(lattice.starts, lattice.ends, scores, letters, strict=True))
    mirrored = [*zip(lattice.ends, lattice.starts, scores, letters, strict=True)]
    backward, after = _sums(last, reversed(mirrored))
    posteriors = np.exp(forward[starts] + scores + backward[ends] - forward[last])
    times = before / (before + after)

    arcs_of: dict[str, list[int]] = defaultdict(list)
    for arc, word in enumerate(lattice.words):
        arcs_of[word.lower()].append(arc)
    confidences = posteriors.copy()
    for arcs in (np.array(each) for each in arcs_of.values() if each[1:]):
        own, opens, closes = posteriors[arcs], times[starts[arcs]], times[ends[arcs]]
        middles = (opens + closes) / 2
        confidences[arcs] = _sums_below(opens, own, middles) - _sums_below(closes, own, middles)
    return np.asarray(np.clip(confidences, posteriors.clip(max=1), 1))


def _sums(origin: int, arcs: Iterable[_Arc]) -> tuple[Doubles, Doubles]:
    """For each node, the log-sum of the paths from the origin, and their expected letters."""
    totals, letters = {origin: 0.0}, {origin: 0.0}
    for start, end, score, count in arcs:
        own, length = totals[start] + score, letters[start] + count
        totals[end] = log_sum(totals[end], own) if end in totals else own
        earlier = letters.get(end, length)
        letters[end] = earlier + math.exp(own - totals[end]) * (length - earlier)
    nodes = sorted(totals)
    return np.array([totals[at] for at in nodes]), np.array([letters[at] for at in nodes])


def _sums_below(keys: Doubles, values: Doubles, bounds: Doubles) -> Doubles:
    order = keys.argsort()
    return np.append(0.0, values[order].cumsum())[keys[order].searchsorted(bounds)]
