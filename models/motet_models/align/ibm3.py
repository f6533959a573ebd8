"""IBM Model 3 (Brown et al. 1993): translation, fertility, distortion and spurious words."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from motet_models.align.direction import Direction, strides, viterbi_positions
from motet_models.align.fertility import Neighbourhood, hill_climb, posteriors
from motet_models.align.grid import Grid
from motet_models.align.lexicon import Lexicon
from motet_models.align.translations import estimate_translations, lexicon_of
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.types import Doubles, Longs, frozen

ROUNDS = 3
MAX_FERTILITY = 9
MAX_SHIFT = 10
"""Words this far from the diagonal or farther share one probability."""

_IMPOSSIBLE = 1e-4
"""The factor for each word over the fertility limit. Zero would trap hill-climbing."""
_FERTILITY_PRIOR = 10.0
"""The strength of the prior on a word's fertility, in observations."""


class Placement(NamedTuple):
    """IBM 3's fertility, distortion and null-word parameters."""

    fertilities: Doubles
    """p(fertility | given word)."""
    distortions: Doubles
    """p(shift), of an emitted word from where the diagonal would put it."""
    spurious: float
    """The chance that a word is followed by one of the null word's."""


class Ibm3(NamedTuple):
    lexicon: Lexicon
    placement: Placement


class FertilityModel(NamedTuple):
    """One direction of a model with fertility, in training."""

    model: Direction
    placement: Placement
    positions: Longs
    """For each emitted word of the corpus, its place in the best alignment so far."""


class FertilityCounts(NamedTuple):
    translations: Doubles
    nulls: Doubles
    fertilities: Doubles
    distortions: Doubles


EStep = Callable[[FertilityModel, Ragged, FertilityCounts], None]
"""Adds the expected counts of a corpus, given the cells of its grid."""


def train_ibm3(grid: Grid, hmm: Direction, given_size: int) -> Ibm3:
    model, placement, _ = fit_ibm3(grid, hmm, given_size)
    return frozen(Ibm3(lexicon_of(grid, model), placement))


def fit_ibm3(grid: Grid, hmm: Direction, given_size: int = 0) -> FertilityModel:
    """Trains IBM 3 from the HMM's best alignments. Each round climbs on from the last one's."""
    positions = viterbi_positions(hmm, grid.cells)
    placement = _initial_placement(hmm, positions, max(given_size, len(hmm.jumps)))
    fitted = FertilityModel(hmm, placement, positions)
    for _ in range(ROUNDS):
        fitted = em_round(grid, fitted, _count)
    return fitted


def em_round(grid: Grid, fitted: FertilityModel, count: EStep) -> FertilityModel:
    model, placement, _ = fitted
    parts = model.translations, model.nulls, placement.fertilities, placement.distortions
    counts = FertilityCounts(*(np.zeros(part.shape) for part in parts))
    count(fitted, grid.cells, counts)
    return fitted._replace(
        model=estimate_translations(grid, model, counts.translations, counts.nulls),
        placement=_estimate(counts.fertilities, counts.distortions, counts.nulls.sum()),
    )


@inline
def shift_kind(step: int, position: int, given: int, emitted: int) -> int:
    diagonal = int((position + 0.5) * emitted / given)
    return max(-MAX_SHIFT, min(step - diagonal, MAX_SHIFT)) + MAX_SHIFT


@inline
def fertility_factor(placement: Placement, word: int, fertility: int) -> float:
    """The factor by which φ! n(φ | word) grows with one more word."""
    if fertility >= MAX_FERTILITY:
        return _IMPOSSIBLE
    chances = placement.fertilities[word]
    factor: float = (fertility + 1) * chances[fertility + 1] / chances[fertility]
    return factor


@inline
def null_factor(placement: Placement, emitted: int, fertility: int) -> float:
    """The same factor for the null word's C(m - φ, φ) (1 - p)^(m - 2φ) p^φ."""
    spare = emitted - 2 * fertility
    if spare < 2:
        return _IMPOSSIBLE
    ways = spare * (spare - 1) / ((emitted - fertility) * (fertility + 1))
    return ways * placement.spurious / (1 - placement.spurious) ** 2


def _initial_placement(hmm: Direction, positions: Longs, given_size: int) -> Placement:
    given, sentences = hmm.given, hmm.emitted.owners
    is_linked = positions < given.lengths[sentences]
    tokens = (given.offsets[sentences] + positions)[is_linked]
    fertilities = np.bincount(tokens, minlength=len(given.values)).clip(max=MAX_FERTILITY)
    counts = np.zeros((given_size, MAX_FERTILITY + 1))
    np.add.at(counts, (given.values, fertilities), 1)
    near_diagonal = 0.7 ** np.abs(np.arange(-MAX_SHIFT, MAX_SHIFT + 1))
    return _estimate(counts, near_diagonal * len(tokens) / near_diagonal.sum(), (~is_linked).sum())


def _estimate(fertilities: Doubles, distortions: Doubles, nulls: float) -> Placement:
    overall = fertilities.sum(axis=0) + 0.5 ** np.arange(MAX_FERTILITY + 1)
    fertilities = fertilities + _FERTILITY_PRIOR * overall / overall.sum()
    fertilities /= fertilities.sum(axis=1, keepdims=True)
    distortions = distortions + 1
    spurious = min(float((nulls + 1) / distortions.sum()), 0.5)
    return frozen(Placement(fertilities, distortions / distortions.sum(), spurious))


@kernel
def _count(fitted: FertilityModel, cells: Ragged, counts: FertilityCounts) -> None:
    """The E-step, over the neighbourhood of the best alignment that climbing finds."""
    offsets, positions = fitted.model.emitted.offsets, fitted.positions
    for sentence in range(len(offsets) - 1):
        links, factors = sentence_scores(fitted.model, fitted.placement, cells, sentence)
        near = hill_climb(links, factors, positions[offsets[sentence] : offsets[sentence + 1]])
        count_neighbourhood(fitted.model, cells, sentence, near, counts)


@kernel
def sentence_scores(
    model: Direction, placement: Placement, cells: Ragged, sentence: int
) -> tuple[Doubles, Doubles]:
    """The link scores and fertility factors that `hill_climb` takes."""
    given, emitted = row_of(model.given, sentence), row_of(model.emitted, sentence)
    pairs, null, steps = row_of(cells, sentence), len(given), len(emitted)
    step_stride, position_stride = strides(model, null, steps)
    links, factors = np.empty((steps, null + 1)), np.empty((null + 1, steps + 1))
    for step, word in enumerate(emitted):
        links[step, null] = model.nulls[word]
        for position in range(null):
            pair = pairs[step * step_stride + position * position_stride]
            distortion = placement.distortions[shift_kind(step, position, null, steps)]
            links[step, position] = model.translations[pair] * distortion
    for fertility in range(steps + 1):
        factors[null, fertility] = null_factor(placement, steps, fertility)
        for position, word in enumerate(given):
            factors[position, fertility] = fertility_factor(placement, word, fertility)
    return links, factors


@kernel
def count_neighbourhood(
    model: Direction, cells: Ragged, sentence: int, near: Neighbourhood, counts: FertilityCounts
) -> None:
    given, emitted = row_of(model.given, sentence), row_of(model.emitted, sentence)
    pairs, null, steps = row_of(cells, sentence), len(given), len(emitted)
    step_stride, position_stride = strides(model, null, steps)
    links, changes = posteriors(near)
    for step, word in enumerate(emitted):
        counts.nulls[word] += links[step, null]
        for position in range(null):
            pair = pairs[step * step_stride + position * position_stride]
            counts.translations[pair] += links[step, position]
            counts.distortions[shift_kind(step, position, null, steps)] += links[step, position]
    for position, word in enumerate(given):
        for change in range(3):
            fertility = max(0, min(near.fertilities[position] + change - 1, MAX_FERTILITY))
            counts.fertilities[word, fertility] += changes[position, change]
