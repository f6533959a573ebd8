"""IBM Model 4 (Brown et al. 1993): IBM 3, but a word is placed relative to the one before.

The words that one given word emits are a cept. A cept's first word jumps from the centre of the
cept before, depending on the classes of that cept's given word and of the word that is placed.
Each later word jumps from the one before it, depending on its own class.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from motet_models.align.fertility import (
    Neighbourhood,
    move_to_best,
    neighbourhood_of,
    score_neighbours,
)
from motet_models.align.grid import Grid
from motet_models.align.ibm3 import (
    FertilityCounts,
    FertilityModel,
    count_neighbourhood,
    em_round,
    sentence_scores,
)
from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.types import Doubles, Ints, Longs, frozen
from motet_models.arrays.vocabulary import BEGIN, RESERVED
from motet_models.classes import induce_classes

ROUNDS = 3
CLASSES = 50
MAX_JUMP = 10
"""Jumps this long or longer share one probability."""

WITHIN_CEPT = len(RESERVED) + CLASSES
"""In a table of jumps, stands in for the class of the cept before."""
_JUMP_PRIOR = 30.0  # the strength of the prior on a class pair's jumps, in observations
_PRUNING_RATIO = 1e-4  # a neighbour less likely than this is dropped before distortion

_Sides = tuple[Ragged, Ragged]


class ClassedPair(NamedTuple):
    """The word classes of one sentence pair, and scratch arrays."""

    given_classes: Ints
    emitted_classes: Ints
    cepts: Longs
    """For each position, the first and the latest of its words, their sum, and their number."""
    jumps: Longs
    """For each emitted word that is not the null word's, its cell in a table of jumps."""


def fit_ibm4(grid: Grid, ibm3: FertilityModel) -> FertilityModel:
    """Trains IBM 4. Each round climbs on from the best alignments so far."""
    fitted = ibm3._replace(positions=ibm3.positions.copy())
    given, emitted = map(_in_classes, (ibm3.model.given, ibm3.model.emitted))
    for _ in range(ROUNDS):
        jumps = _estimate_jumps(_count_jumps(given, emitted, fitted.positions))
        uniform = frozen(np.ones_like(fitted.placement.distortions))
        fitted = fitted._replace(placement=fitted.placement._replace(distortions=uniform))
        fitted = em_round(grid, fitted, partial(_count, (given, emitted), jumps))
    return fitted


def _in_classes(text: Ragged) -> Ragged:
    size = int(text.values.max(initial=len(RESERVED))) + 1
    return text.mapped(induce_classes(text, size, CLASSES))


def _estimate_jumps(counts: Doubles) -> Doubles:
    for kind in (counts[:WITHIN_CEPT], counts[WITHIN_CEPT:]):
        overall = kind.sum(axis=(0, 1)) + 1
        kind += _JUMP_PRIOR * overall / overall.sum()
    counts /= counts.sum(axis=2, keepdims=True)
    return frozen(counts.ravel())


@kernel
def _count_jumps(given: Ragged, emitted: Ragged, positions: Longs) -> Doubles:
    """Jump counts by the class of the previous cept, the class of the word, and the jump."""
    counts = np.zeros((WITHIN_CEPT + 1, WITHIN_CEPT, 2 * MAX_JUMP + 1))
    cells = counts.ravel()
    for row in range(len(given.offsets) - 1):
        pair = new_classed_pair(row_of(given, row), row_of(emitted, row))
        for jump in range(_find_jumps(pair, positions[emitted.offsets[row] :])):
            cells[pair.jumps[jump]] += 1
    return counts


@kernel
def _count(
    classes: _Sides, jumps: Doubles, fitted: FertilityModel, cells: Ragged, counts: FertilityCounts
) -> None:
    (given, emitted), (model, placement, positions) = classes, fitted
    for row in range(len(cells.offsets) - 1):
        links, factors = sentence_scores(model, placement, cells, row)
        for position in range(len(factors) - 1):
            for fertility in range(factors.shape[1]):
                factors[position, fertility] /= fertility + 1  # a cept's words come in one order
        pair = new_classed_pair(row_of(given, row), row_of(emitted, row))
        start = positions[emitted.offsets[row] : emitted.offsets[row + 1]]
        near = climb_with_jumps(links, factors, jumps, pair, start)
        count_neighbourhood(model, cells, row, near, counts)


@kernel
def new_classed_pair(given_classes: Ints, emitted_classes: Ints) -> ClassedPair:
    cepts = np.empty((len(given_classes), 4), np.int64)
    jumps = np.empty(len(emitted_classes), np.int64)
    return ClassedPair(given_classes, emitted_classes, cepts, jumps)


@kernel
def climb_with_jumps(
    links: Doubles, factors: Doubles, jumps: Doubles, pair: ClassedPair, positions: Longs
) -> Neighbourhood:
    near, has_moved = neighbourhood_of(positions, links.shape[1]), True
    while has_moved:
        score_neighbours(links, factors, near)
        _apply_distortion(jumps, pair, near)
        has_moved = move_to_best(near)
    return near


@routine
def _apply_distortion(jumps: Doubles, pair: ClassedPair, near: Neighbourhood) -> None:
    positions, _, moves, swaps = near
    central = _distortion(jumps, pair, positions)
    for word in range(len(positions)):
        old = positions[word]
        for new in range(moves.shape[1]):
            positions[word] = new
            moves[word, new] = _rescored(moves[word, new], jumps, pair, positions, central)
        for other in range(word):
            positions[word], positions[other] = positions[other], old
            swaps[word, other] = _rescored(swaps[word, other], jumps, pair, positions, central)
            positions[other] = positions[word]
        positions[word] = old


@inline
def _rescored(
    ratio: float, jumps: Doubles, pair: ClassedPair, positions: Longs, central: float
) -> float:
    if ratio < _PRUNING_RATIO:
        return 0.0
    return ratio * _distortion(jumps, pair, positions) / central


@routine
def _distortion(jumps: Doubles, pair: ClassedPair, positions: Longs) -> float:
    """The distortion probability, relative to uniform placement (Och and Ney 2003)."""
    product = 1.0
    for jump in range(_find_jumps(pair, positions)):
        product *= jumps[pair.jumps[jump]] * len(positions)
    return product


@routine
def _find_jumps(pair: ClassedPair, positions: Longs) -> int:
    """Fills in `pair.jumps`, and says how many there are."""
    given, emitted, cepts, jumps = pair
    first, latest, total, size = range(4)
    for position in range(len(given)):
        cepts[position, total] = cepts[position, size] = 0
    count = 0
    for word in range(len(emitted)):
        if positions[word] < len(given):
            cept = cepts[positions[word]]
            if cept[size]:
                jumps[count] = _cell(WITHIN_CEPT, emitted[word], word - cept[latest])
                count += 1
            else:
                cept[first] = word
            cept[latest], cept[total], cept[size] = word, cept[total] + word, cept[size] + 1
    before, centre = BEGIN, -1
    for position in range(len(given)):
        cept = cepts[position]
        if cept[size]:
            jumps[count] = _cell(before, emitted[cept[first]], cept[first] - centre)
            before, centre = given[position], (cept[total] + cept[size] - 1) // cept[size]
            count += 1
    return count


@inline
def _cell(before: int, word_class: int, jump: int) -> int:
    kind = max(-MAX_JUMP, min(jump, MAX_JUMP)) + MAX_JUMP
    return (before * WITHIN_CEPT + word_class) * (2 * MAX_JUMP + 1) + kind
