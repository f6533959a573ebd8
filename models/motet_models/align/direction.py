"""IBM 1 and the HMM in one direction: the words of one side, each emitted by a word of the other.

The HMM's jumps depend on the word that they leave (He 2007). A word that tends to stay put emits
several words, which does much of what fertility does in IBM 3 and 4.
"""

import math
from typing import NamedTuple

import numpy as np

from motet_models.align.grid import Grid
from motet_models.align.hmm import forward_backward
from motet_models.align.viterbi import viterbi
from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.types import Doubles, Floats, Ints, Longs, frozen
from motet_models.arrays.vocabulary import BEGIN, RESERVED

MAX_JUMP = 7
"""Jumps this long or longer share one probability."""
JUMP_KINDS = 2 * MAX_JUMP + 1
NULL_CHANCE = 0.2


class Direction(NamedTuple):
    given: Ragged
    emitted: Ragged
    given_is_source: bool
    translations: Floats
    """p(emitted word | given word) for each word pair of the grid."""
    nulls: Floats
    """p(emitted word | null word) for each word."""
    jumps: Floats
    """For each given word, and <s>, the weight of each kind of jump away from it."""

    @staticmethod
    def uniform(grid: Grid, given_is_source: bool) -> "Direction":
        sides = (grid.source, grid.target) if given_is_source else (grid.target, grid.source)
        givens, words = (int(side.values.max(initial=len(RESERVED))) + 1 for side in sides)
        translations = np.full(len(grid.pair_sources), 1 / words, np.float32)
        nulls = np.full(words, 1 / words, np.float32)
        jumps = np.ones((givens, JUMP_KINDS), np.float32)
        return frozen(Direction(*sides, given_is_source, translations, nulls, jumps))


class Expectation(NamedTuple):
    """The E-step's result for a batch of sentence pairs in one direction."""

    links: Floats
    """The posterior of the link in each cell of the grid."""
    jumps: Floats
    """Expected jumps of each kind: a row for each sentence's start, then for each of its words."""
    likelihood: float
    """The log-likelihood, up to a constant."""


class Counts(NamedTuple):
    """Expected counts, shaped like a direction's parameters."""

    translations: Doubles
    nulls: Doubles
    jumps: Doubles


@kernel
def expect(model: Direction, cells: Ragged, first: int, last: int, use_jumps: bool) -> Expectation:
    """The E-step for sentence pairs `first` to `last`: the HMM's, or without jumps IBM 1's."""
    links = np.empty(cells.offsets[last] - cells.offsets[first], np.float32)
    jumps = np.zeros((_jump_row(model, first, last) if use_jumps else 0, JUMP_KINDS), np.float32)
    likelihood = 0.0
    for sentence in range(first, last):
        given, emitted = row_of(model.given, sentence), row_of(model.emitted, sentence)
        step_stride, position_stride = strides(model, len(given), len(emitted))
        emissions, nulls = _emissions(model, cells, sentence, NULL_CHANCE if use_jumps else 1.0)
        if use_jumps:
            transitions = np.empty((len(given) + 1, len(given) + 1))
            _fill_transitions(model.jumps, given, transitions)
            posteriors, uses, logprob = forward_backward(emissions, nulls, transitions)
            likelihood += logprob
            _sum_by_kind(uses, jumps[_jump_row(model, first, sentence) :])
        else:
            likelihood += _normalise(emissions, nulls)
            posteriors = emissions

        matrix = links[cells.offsets[sentence] - cells.offsets[first] :]
        for step in range(len(emitted)):
            for position in range(len(given)):
                matrix[step * step_stride + position * position_stride] = posteriors[step, position]
    return Expectation(links, jumps, likelihood)


@kernel
def viterbi_positions(model: Direction, cells: Ragged) -> Longs:
    """Each emitted word's position in the HMM's best alignment. The null word's is the last."""
    positions = np.empty(len(model.emitted.values), np.int64)
    for sentence in range(len(cells.offsets) - 1):
        given = row_of(model.given, sentence)
        emissions, nulls = _emissions(model, cells, sentence, NULL_CHANCE)
        transitions = np.empty((len(given) + 1, len(given) + 1))
        _fill_transitions(model.jumps, given, transitions)
        viterbi(emissions, nulls, transitions, positions[model.emitted.offsets[sentence] :])
    return positions


@kernel
def _emissions(
    model: Direction, cells: Ragged, sentence: int, null_chance: float
) -> tuple[Doubles, Doubles]:
    """Each emitted word's score at each position, and at the null word."""
    given, emitted = row_of(model.given, sentence), row_of(model.emitted, sentence)
    pairs = row_of(cells, sentence)
    step_stride, position_stride = strides(model, len(given), len(emitted))
    emissions, nulls = np.empty((len(emitted), len(given))), np.empty(len(emitted))
    for step, word in enumerate(emitted):
        nulls[step] = model.nulls[word] * null_chance
        for position in range(len(given)):
            pair = pairs[step * step_stride + position * position_stride]
            emissions[step, position] = model.translations[pair]
    return emissions, nulls


@kernel
def add_counts(
    model: Direction, cells: Ragged, first: int, last: int, expected: Expectation, counts: Counts
) -> None:
    """Adds a batch's expected counts. Mass that no link takes goes to the null word."""
    for sentence in range(first, last):
        given, emitted = row_of(model.given, sentence), row_of(model.emitted, sentence)
        pairs = row_of(cells, sentence)
        step_stride, position_stride = strides(model, len(given), len(emitted))
        matrix = expected.links[cells.offsets[sentence] - cells.offsets[first] :]
        for step, word in enumerate(emitted):
            unexplained = 1.0
            for position in range(len(given)):
                cell = step * step_stride + position * position_stride
                counts.translations[pairs[cell]] += matrix[cell]
                unexplained -= matrix[cell]
            counts.nulls[word] += max(unexplained, 0.0)
        if len(expected.jumps):
            row = _jump_row(model, first, sentence)
            for place in range(len(given) + 1):
                word = _word_at(given, place)
                for kind in range(JUMP_KINDS):
                    counts.jumps[word, kind] += expected.jumps[row + place, kind]


@routine
def _fill_transitions(jumps: Floats, given: Ints, transitions: Doubles) -> None:
    places = len(transitions)
    for place in range(places):
        weights = jumps[_word_at(given, place)]
        total = 0.0
        for position in range(places):
            kind = _jump_kind(place, position)
            weight = weights[kind]
            if kind == 0:
                weight /= place - MAX_JUMP
            elif kind == JUMP_KINDS - 1:
                weight /= places + 1 - place - MAX_JUMP
            transitions[place, position] = weight
            total += weight
        scale = (1 - NULL_CHANCE) / total
        for position in range(places):
            transitions[place, position] *= scale


@routine
def _sum_by_kind(uses: Doubles, jumps: Floats) -> None:
    for place in range(len(uses)):
        for position in range(len(uses)):
            jumps[place, _jump_kind(place, position)] += uses[place, position]


@routine
def _normalise(emissions: Doubles, nulls: Doubles) -> float:
    """Turns scores into posteriors, and gives the log of the product of their sums."""
    likelihood = 0.0
    for step in range(len(emissions)):
        total = nulls[step]
        for position in range(emissions.shape[1]):
            total += emissions[step, position]
        scale = 1 / total
        for position in range(emissions.shape[1]):
            emissions[step, position] *= scale
        likelihood += math.log(total)
    return likelihood


@inline
def _jump_kind(place: int, position: int) -> int:
    return max(-MAX_JUMP, min(position + 1 - place, MAX_JUMP)) + MAX_JUMP


@inline
def _word_at(given: Ints, place: int) -> int:
    return given[place - 1] if place else BEGIN


@inline
def _jump_row(model: Direction, first: int, sentence: int) -> int:
    words: int = model.given.offsets[sentence] - model.given.offsets[first]
    return words + sentence - first


@inline
def strides(model: Direction, given: int, emitted: int) -> tuple[int, int]:
    """How far apart a sentence's cells are for the next emitted word, and the next given word."""
    return (1, emitted) if model.given_is_source else (given, 1)
