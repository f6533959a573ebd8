"""IBM Model 4 (Brown et al. 1993): IBM 3, but a word is placed relative to the one before.

The words that one given word emits are a cept. A cept's first word jumps from the centre of the
cept before, depending on the classes of that cept's given word and of the word that is placed.
Each later word jumps from the one before it, depending on its own class.
"""

from typing import NamedTuple

import numpy as np

from motet_models.align.direction import Direction
from motet_models.align.fertility import (
    Neighbourhood,
    neighbourhood_of,
    step_up,
    weigh_neighbours,
)
from motet_models.align.grid import Grid
from motet_models.align.ibm3 import (
    Fertile,
    FertileCounts,
    Placement,
    count_neighbourhood,
    maximise,
    new_counts,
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
_JUMP_PRIOR = 30.0  # how many jumps of a pair of classes weigh as much as those of all classes
_HOPELESS = 1e-4  # no distortion makes up for a neighbour so much less likely in all else


class Sentence(NamedTuple):
    """The classes of one sentence pair's words, and room to work in."""

    given_classes: Ints
    emitted_classes: Ints
    cepts: Longs
    """For each position, the first and the latest of its words, their sum, and their number."""
    jumps: Longs
    """For each emitted word that is not the null word's, its cell in a table of jumps."""


def fit_ibm4(grid: Grid, ibm3: Fertile) -> Fertile:
    """Each round climbs on from the best alignments so far."""
    fertile = ibm3._replace(positions=ibm3.positions.copy())
    given, emitted = map(_in_classes, (ibm3.model.given, ibm3.model.emitted))
    for _ in range(ROUNDS):
        jumps = _estimate_jumps(_count_jumps(given, emitted, fertile.positions))
        model, placement, positions = fertile
        level = placement._replace(distortions=frozen(np.ones_like(placement.distortions)))
        counts = new_counts(fertile)
        _count(model, level, grid.cells, given, emitted, jumps, positions, counts)
        fertile = maximise(grid, fertile, counts)
    return fertile


def _in_classes(text: Ragged) -> Ragged:
    classes = induce_classes(text, int(text.values.max(initial=len(RESERVED))) + 1, CLASSES)
    return frozen(Ragged(classes[text.values], text.offsets))


def _estimate_jumps(counts: Doubles) -> Doubles:
    for kind in (counts[:WITHIN_CEPT], counts[WITHIN_CEPT:]):
        overall = kind.sum(axis=(0, 1)) + 1
        kind += _JUMP_PRIOR * overall / overall.sum()
    counts /= counts.sum(axis=2, keepdims=True)
    return frozen(counts.ravel())


@kernel
def _count_jumps(given: Ragged, emitted: Ragged, positions: Longs) -> Doubles:
    """By the class of the cept before, the class of the word, and the jump."""
    counts = np.zeros((WITHIN_CEPT + 1, WITHIN_CEPT, 2 * MAX_JUMP + 1))
    cells = counts.ravel()
    for row in range(len(given.offsets) - 1):
        sentence = new_sentence(row_of(given, row), row_of(emitted, row))
        for jump in range(_find_jumps(sentence, positions[emitted.offsets[row] :])):
            cells[sentence.jumps[jump]] += 1
    return counts


@kernel
def _count(
    model: Direction,
    placement: Placement,
    cells: Ragged,
    given: Ragged,
    emitted: Ragged,
    jumps: Doubles,
    positions: Longs,
    counts: FertileCounts,
) -> None:
    for row in range(len(cells.offsets) - 1):
        links, growths = sentence_scores(model, placement, cells, row)
        for position in range(len(growths) - 1):
            for fertility in range(growths.shape[1]):
                growths[position, fertility] /= fertility + 1  # a cept's words come in one order
        sentence = new_sentence(row_of(given, row), row_of(emitted, row))
        start = positions[emitted.offsets[row] : emitted.offsets[row + 1]]
        count_neighbourhood(
            model, cells, row, climb_with_jumps(links, growths, jumps, sentence, start), counts
        )


@kernel
def new_sentence(given_classes: Ints, emitted_classes: Ints) -> Sentence:
    cepts = np.empty((len(given_classes), 4), np.int64)
    return Sentence(given_classes, emitted_classes, cepts, np.empty(len(emitted_classes), np.int64))


@kernel
def climb_with_jumps(
    links: Doubles, growths: Doubles, jumps: Doubles, sentence: Sentence, positions: Longs
) -> Neighbourhood:
    near, has_moved = neighbourhood_of(positions, links.shape[1]), True
    while has_moved:
        weigh_neighbours(links, growths, near)
        _weigh_distortion(jumps, sentence, near)
        has_moved = step_up(near)
    return near


@routine
def _weigh_distortion(jumps: Doubles, sentence: Sentence, near: Neighbourhood) -> None:
    positions, _, moves, swaps = near
    central = _distortion(jumps, sentence, positions)
    for word in range(len(positions)):
        old = positions[word]
        for new in range(moves.shape[1]):
            positions[word] = new
            moves[word, new] = _reweighed(moves[word, new], jumps, sentence, positions, central)
        for other in range(word):
            positions[word], positions[other] = positions[other], old
            swaps[word, other] = _reweighed(swaps[word, other], jumps, sentence, positions, central)
            positions[other] = positions[word]
        positions[word] = old


@inline
def _reweighed(
    ratio: float, jumps: Doubles, sentence: Sentence, positions: Longs, central: float
) -> float:
    if ratio < _HOPELESS:
        return 0.0
    return ratio * _distortion(jumps, sentence, positions) / central


@routine
def _distortion(jumps: Doubles, sentence: Sentence, positions: Longs) -> float:
    """Relative to the null word's words, which pay for any one place alike (Och and Ney 2003)."""
    product = 1.0
    for jump in range(_find_jumps(sentence, positions)):
        product *= jumps[sentence.jumps[jump]] * len(positions)
    return product


@routine
def _find_jumps(sentence: Sentence, positions: Longs) -> int:
    """Fills in `sentence.jumps`, and says how many there are."""
    given, emitted, cepts, jumps = sentence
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
