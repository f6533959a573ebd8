"""Beam search for the alignments that a linear model scores highest (Moore 2005)."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.types import Doubles, Flags, Longs

STRUCTURE = ("backward-jumps", "backward-distance", "one-to-many", "many-to-one", "gaps")
"""The features of a whole alignment, as opposed to those that are sums over its links.

With the links in the source's order: how often the target's position goes back, and how far in
all. How many links a source word has beyond its first, and a target word. How many of those are
not beside the one before.
"""
_JUMPS, _DISTANCE, _ONE_TO_MANY, _MANY_TO_ONE, _GAPS = range(len(STRUCTURE))


class Candidates(NamedTuple):
    """The possible links of some sentence pairs, by pair, source position and target position."""

    offsets: Longs
    sources: Longs
    targets: Longs


class _Beam(NamedTuple):
    links: Flags
    """For each alignment, whether it has each candidate."""
    structures: Doubles
    scores: Doubles


@kernel
def best_alignments(
    candidates: Candidates, gains: Doubles, order: Longs, weights: Doubles, size: int
) -> tuple[Flags, Doubles, Doubles]:
    """Some alignments of each pair: their links, their structures' features and their scores.

    `gains` scores each candidate, and `weights` the features of STRUCTURE. Candidates are tried
    in `order`, which keeps to the order of pairs. An unused place in a beam scores minus infinity.
    """
    pairs = len(candidates.offsets) - 1
    links = np.zeros((size, len(gains)), np.bool_)
    structures, scores = np.zeros((pairs, size, len(STRUCTURE))), np.full((pairs, size), -np.inf)
    earlier, trial = np.zeros((size, len(gains)), np.bool_), np.zeros(len(gains), np.bool_)
    latest = np.empty(candidates.targets.max() + 1 if len(gains) else 0, np.int64)
    structure, is_used = np.empty(len(STRUCTURE)), np.empty(size, np.bool_)
    for pair in range(pairs):
        first, last = candidates.offsets[pair], candidates.offsets[pair + 1]
        beam = _Beam(links, structures[pair], scores[pair])
        beam.scores[0] = 0.0
        for new in order[first:last]:
            for place in range(size):
                is_used[place] = beam.scores[place] > -np.inf
                _copy(links[place], earlier[place], first, last)
            for place in range(size):
                # The link is added as it is, or in place of those of its source word, its target
                # word, or both.
                for replaced in range(4 * is_used[place]):
                    if _extend(candidates, earlier[place], first, last, new, replaced, trial):
                        score = _score(candidates, gains, trial, first, last, latest, structure)
                        for feature in range(len(weights)):
                            score += weights[feature] * structure[feature]
                        _offer(beam, trial, first, last, structure, score)
    return links, structures, scores


@routine
def _extend(
    candidates: Candidates,
    links: Flags,
    first: int,
    last: int,
    new: int,
    replaced: int,
    trial: Flags,
) -> bool:
    """Writes the extended alignment to `trial`. False if there was no such link to replace."""
    found = 0
    for link in range(first, last):
        shares = (candidates.sources[link] == candidates.sources[new]) + 2 * (
            candidates.targets[link] == candidates.targets[new]
        )
        removed = shares & replaced if links[link] else 0
        trial[link], found = links[link] and not removed, found | removed
    trial[new] = True
    return found == replaced


@routine
def _score(
    candidates: Candidates,
    gains: Doubles,
    links: Flags,
    first: int,
    last: int,
    latest: Longs,
    structure: Doubles,
) -> float:
    """The sum of the links' gains. Writes the alignment's `structure`."""
    for feature in range(len(structure)):
        structure[feature] = 0.0
    for link in range(first, last):
        latest[candidates.targets[link]] = -1  # the last source word linked to it
    total, source_before, target_before = 0.0, -1, -1
    for link in range(first, last):
        if links[link]:
            source, target = candidates.sources[link], candidates.targets[link]
            total += gains[link]
            if target < target_before:
                structure[_JUMPS] += 1
                structure[_DISTANCE] += target_before - target
            if source == source_before:
                structure[_ONE_TO_MANY] += 1
                structure[_GAPS] += target > target_before + 1
            if latest[target] >= 0:
                structure[_MANY_TO_ONE] += 1
                structure[_GAPS] += source > latest[target] + 1
            latest[target], source_before, target_before = source, source, target
    return total


@routine
def _offer(
    beam: _Beam, links: Flags, first: int, last: int, structure: Doubles, score: float
) -> None:
    """Puts an alignment in place of the beam's worst, if it is better and new."""
    worst = 0
    for place in range(len(beam.scores)):
        if beam.scores[place] == score and _are_equal(beam.links[place], links, first, last):
            return
        worst = place if beam.scores[place] < beam.scores[worst] else worst
    if score > beam.scores[worst]:
        beam.scores[worst] = score
        _copy(links, beam.links[worst], first, last)
        for feature in range(len(structure)):
            beam.structures[worst, feature] = structure[feature]


@inline
def _copy(links: Flags, copy: Flags, first: int, last: int) -> None:
    for link in range(first, last):
        copy[link] = links[link]


@inline
def _are_equal(links: Flags, others: Flags, first: int, last: int) -> bool:
    while first < last and links[first] == others[first]:
        first += 1
    return first == last
