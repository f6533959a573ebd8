"""Word alignment of a corpus: IBM 1, then HMMs trained to agree (Liang et al. 2006)."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.align.direction import (
    JUMP_KINDS,
    Counts,
    Direction,
    Expectation,
    add_counts,
    expect,
)
from motet_models.align.grid import Grid, batches, build_grid
from motet_models.align.lexicon import NULL_WORD, Lexicon, build_lexicon
from motet_models.align.symmetrise import grow_diag_final_and
from motet_models.arrays.parallel import core_count, map_on_cores
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Ints, frozen
from motet_models.arrays.vocabulary import RESERVED

IBM1_ROUNDS = 4
HMM_ROUNDS = 4

_LINK_THRESHOLD = 0.4
_JUMP_PRIOR = 100.0  # how many jumps of a word's own weigh as much as those of all words
_UNSEEN_MASS = 5.0  # added to each word's count, so that a rare word cannot explain all around it
_SMALLEST = 1e-12
_LEXICON_FLOOR = 1e-4

Batch = tuple[int, int]
Models = tuple[Direction, Direction]
Expectations = tuple[Expectation, Expectation]


class Alignment(NamedTuple):
    corpus: AlignedCorpus
    forward: Lexicon
    """IBM 1's p(target word | source word)."""
    backward: Lexicon


def align(
    source: Ragged, target: Ragged, progress: Callable[[str], None] = lambda _: None
) -> Alignment:
    grid = build_grid(source, target)
    models = _uniform(grid, source, target, True), _uniform(grid, target, source, False)
    progress("IBM 1")
    for _ in range(IBM1_ROUNDS):
        models = _reestimate(grid, models, use_jumps=False)
    forward, backward = (_lexicon(grid, model) for model in models)
    for done in range(HMM_ROUNDS):
        progress(f"HMM, round {done + 1} of {HMM_ROUNDS}")
        models = _reestimate(grid, models, use_jumps=True)
    parts = map_on_cores(partial(_decode, grid, models), batches(source, target))
    offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
    links = Ragged(np.concatenate([part.values for part in parts]), offsets)
    return frozen(Alignment(AlignedCorpus(source, target, links), forward, backward))


def _uniform(grid: Grid, given: Ragged, emitted: Ragged, given_is_source: bool) -> Direction:
    givens, words = (int(side.values.max(initial=len(RESERVED))) + 1 for side in (given, emitted))
    translations = np.full(len(grid.pair_sources), 1 / words, np.float32)
    nulls = np.full(words, 1 / words, np.float32)
    jumps = np.ones((givens, JUMP_KINDS), np.float32)
    return frozen(Direction(given, emitted, given_is_source, translations, nulls, jumps))


def _reestimate(grid: Grid, models: Models, use_jumps: bool) -> Models:
    """One round of EM. Counts are added in the corpus's order, so any number of cores agrees."""
    counts = [
        Counts(*(np.zeros(part.shape) for part in (model.translations, model.nulls, model.jumps)))
        for model in models
    ]

    def expect_batch(batch: Batch) -> Expectations:
        forward, backward = _expect_both(grid, models, batch, use_jumps)
        if not use_jumps:
            return forward, backward
        agreed = forward.links * backward.links
        return forward._replace(links=agreed), backward._replace(links=agreed)

    def count(wave: list[Batch], expected: list[Expectations], side: int) -> None:
        for batch, both in zip(wave, expected, strict=True):
            add_counts(models[side], grid.cells, *batch, both[side], counts[side])

    for wave in _waves(grid):
        map_on_cores(partial(count, wave, map_on_cores(expect_batch, wave)), (0, 1))
    forward, backward = map_on_cores(
        lambda side: _maximise(grid, models[side], counts[side]), (0, 1)
    )
    return forward, backward


def _waves(grid: Grid) -> Iterator[list[Batch]]:
    """A few batches for each core at a time, so that few expectations wait in memory."""
    remaining = batches(grid.source, grid.target)
    return iter(lambda: list(islice(remaining, 8 * core_count())), [])


def _expect_both(grid: Grid, models: Models, batch: Batch, use_jumps: bool) -> Expectations:
    forward, backward = (expect(model, grid.cells, *batch, use_jumps) for model in models)
    return forward, backward


def _maximise(grid: Grid, model: Direction, counts: Counts) -> Direction:
    givens, _ = _pair_words(grid, model)
    totals = np.bincount(givens, counts.translations) + _UNSEEN_MASS
    translations = counts.translations / totals[givens] + _SMALLEST
    nulls = counts.nulls / (counts.nulls.sum() + _UNSEEN_MASS) + _SMALLEST
    overall = counts.jumps.sum(axis=0) + 1
    jumps = counts.jumps + _JUMP_PRIOR * overall / overall.sum()
    return frozen(
        model._replace(
            translations=translations.astype(np.float32),
            nulls=nulls.astype(np.float32),
            jumps=jumps.astype(np.float32),
        )
    )


def _decode(grid: Grid, models: Models, batch: Batch) -> Ragged:
    first, last = batch
    sources, targets = (np.diff(side.offsets[first : last + 1]) for side in grid[:2])
    forward, backward = _expect_both(grid, models, batch, use_jumps=True)
    return grow_diag_final_and(
        sources, targets, forward.links > _LINK_THRESHOLD, backward.links > _LINK_THRESHOLD
    )


def _lexicon(grid: Grid, model: Direction) -> Lexicon:
    givens, words = _pair_words(grid, model)
    kept = model.translations >= _LEXICON_FLOOR
    emitted = np.unique(model.emitted.values)
    return build_lexicon(
        np.concatenate((givens[kept], np.full_like(emitted, NULL_WORD))),
        np.concatenate((words[kept], emitted)),
        np.concatenate((model.translations[kept], model.nulls[emitted])),
    )


def _pair_words(grid: Grid, model: Direction) -> tuple[Ints, Ints]:
    """The given word and the emitted word of each pair."""
    if model.given_is_source:
        return grid.pair_sources, grid.pair_targets
    return grid.pair_targets, grid.pair_sources
