"""Hill-climbing for fertility models, where summing over all alignments is intractable.

An alignment gives each emitted word a position, of which the last is the null word's. Its
neighbours move one word to another position, or swap the positions of two (Brown et al. 1993).
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.types import Doubles, Longs

_LEAST_GAIN = 1 + 1e-6


class Neighbourhood(NamedTuple):
    """An alignment, and how many times as likely each neighbour is.

    A model with richer distortion, such as IBM 4, can reweigh the neighbours before they count.
    """

    positions: Longs
    fertilities: Longs
    moves: Doubles
    """By word and new position. Zero where nothing would change."""
    swaps: Doubles
    """By word and earlier word."""


@kernel
def hill_climb(links: Doubles, factors: Doubles, positions: Longs) -> Neighbourhood:
    """Improves `positions` until no neighbour is likelier.

    An alignment's probability is the product of `links[word, position]` over its words and, for
    each position, of `factors[position, n]` for every n below its fertility. All are above zero.
    """
    near, has_moved = neighbourhood_of(positions, links.shape[1]), True
    while has_moved:
        score_neighbours(links, factors, near)
        has_moved = move_to_best(near)
    return near


@kernel
def neighbourhood_of(positions: Longs, places: int) -> Neighbourhood:
    words, fertilities = len(positions), np.zeros(places, np.int64)
    for position in positions:
        fertilities[position] += 1
    moves, swaps = np.zeros((words, places)), np.zeros((words, words))
    return Neighbourhood(positions, fertilities, moves, swaps)


@routine
def score_neighbours(links: Doubles, factors: Doubles, near: Neighbourhood) -> None:
    positions, fertilities, moves, swaps = near
    for word, old in enumerate(positions):
        leaving = 1 / (links[word, old] * factors[old, fertilities[old] - 1])
        for new in range(len(fertilities)):
            ratio = leaving * links[word, new] * factors[new, fertilities[new]]
            moves[word, new] = ratio * (new != old)
        for other in range(word):
            new = positions[other]
            ratio = links[word, new] * links[other, old] / (links[word, old] * links[other, new])
            swaps[word, other] = ratio * (new != old)


@routine
def move_to_best(near: Neighbourhood) -> bool:
    """Goes to the best neighbour, if it is better."""
    positions, fertilities, moves, swaps = near
    best, mover, goal, partner = _LEAST_GAIN, -1, -1, -1
    for word in range(len(positions)):
        for new in range(len(fertilities)):
            if moves[word, new] > best:
                best, mover, goal, partner = moves[word, new], word, new, -1
        for other in range(word):
            if swaps[word, other] > best:
                best, mover, goal, partner = swaps[word, other], word, positions[other], other
    if partner >= 0:
        _move(near, partner, positions[mover])
    if mover >= 0:
        _move(near, mover, goal)
    return mover >= 0


@inline
def _move(near: Neighbourhood, word: int, position: int) -> None:
    near.fertilities[near.positions[word]] -= 1
    near.fertilities[position] += 1
    near.positions[word] = position


@kernel
def posteriors(near: Neighbourhood) -> tuple[Doubles, Doubles]:
    """Within the neighbourhood, the probability of each link, and that each position has one word
    fewer than in the central alignment, as many, or one more."""
    positions, _, moves, swaps = near
    links, changes = np.zeros(moves.shape), np.zeros((moves.shape[1], 3))
    total = 1.0
    for word, old in enumerate(positions):
        for new in range(moves.shape[1]):
            total += moves[word, new]
            links[word, new] += moves[word, new]
            links[word, old] -= moves[word, new]
            changes[old, 0] += moves[word, new]
            changes[new, 2] += moves[word, new]
        for other in range(word):
            total += swaps[word, other]
            new = positions[other]
            for one, gained, lost in ((word, new, old), (other, old, new)):
                links[one, gained] += swaps[word, other]
                links[one, lost] -= swaps[word, other]
    for word in range(len(positions)):
        for position in range(moves.shape[1]):
            links[word, position] = links[word, position] / total + (position == positions[word])
    for change in changes:
        change[0], change[2] = change[0] / total, change[2] / total
        change[1] = 1 - change[0] - change[2]
    return links, changes
