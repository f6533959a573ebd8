"""Word alignment of a corpus: IBM 1, then HMMs trained to agree (Liang et al. 2006)."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.align.direction import (
    JUMP_KINDS,
    MAX_JUMP,
    Counts,
    Direction,
    Expectation,
    add_counts,
    expect,
)
from motet_models.align.grid import Grid, batches, build_grid
from motet_models.align.lexicon import Lexicon
from motet_models.align.symmetrise import grow_diag_final_and
from motet_models.align.translations import estimate_translations, lexicon_of
from motet_models.arrays.parallel import core_count, map_on_cores
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import RESERVED

IBM1_ROUNDS = 4
HMM_ROUNDS = 4

_LINK_THRESHOLD = 0.4
_JUMP_PRIOR = 100.0  # how many jumps of a word's own weigh as much as those of all words

Batch = tuple[int, int]
Models = tuple[Direction, Direction]
Expectations = tuple[Expectation, Expectation]


class Alignment(NamedTuple):
    corpus: AlignedCorpus
    forward: Lexicon
    """IBM 1's p(target word | source word)."""
    backward: Lexicon
    grid: Grid
    hmms: Models
    """Forward and backward, for the models with fertility to start from."""


def align(
    source: Ragged, target: Ragged, progress: Callable[[str], None] = lambda _: None
) -> Alignment:
    grid = build_grid(source, target)
    models = _uniform(grid, source, target, True), _uniform(grid, target, source, False)
    progress("IBM 1")
    for _ in range(IBM1_ROUNDS):
        models = _reestimate(grid, models, use_jumps=False)
    ibm1 = models
    forward, backward = (lexicon_of(grid, model) for model in ibm1)
    for done in range(HMM_ROUNDS):
        progress(f"HMM, round {done + 1} of {HMM_ROUNDS}")
        models = _reestimate(grid, models, use_jumps=True)
    parts = map_on_cores(partial(_decode, grid, models), batches(source, target))
    offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
    links = Ragged(np.concatenate([part.values for part in parts]), offsets)
    hmms = _loosened(models[0], ibm1[0]), _loosened(models[1], ibm1[1])
    return frozen(Alignment(AlignedCorpus(source, target, links), forward, backward, grid, hmms))


def _loosened(hmm: Direction, ibm1: Direction) -> Direction:
    """Agreement leaves a word one partner, and the null word the rest. IBM 1 remembers them."""
    translations, jumps = (hmm.translations + ibm1.translations) / 2, hmm.jumps.copy()
    jumps[:, MAX_JUMP] += jumps.sum(axis=1) / 3  # for staying on a word
    return hmm._replace(translations=translations, nulls=ibm1.nulls, jumps=jumps)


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
    overall = counts.jumps.sum(axis=0) + 1
    jumps = counts.jumps + _JUMP_PRIOR * overall / overall.sum()
    model = model._replace(jumps=jumps.astype(np.float32))
    return estimate_translations(grid, model, counts.translations, counts.nulls)


def _decode(grid: Grid, models: Models, batch: Batch) -> Ragged:
    first, last = batch
    sources, targets = (np.diff(side.offsets[first : last + 1]) for side in grid[:2])
    forward, backward = _expect_both(grid, models, batch, use_jumps=True)
    return grow_diag_final_and(
        sources, targets, forward.links > _LINK_THRESHOLD, backward.links > _LINK_THRESHOLD
    )
