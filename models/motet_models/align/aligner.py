"""Word alignment of a corpus: IBM 1, then HMMs trained to agree (Liang et al. 2006)."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.align.direction import Counts, Direction, Expectation, add_counts, expect
from motet_models.align.grid import Grid, PairRange, batches, build_grid, sizes
from motet_models.align.symmetrise import DEFAULT_HEURISTIC, HEURISTICS, Heuristic, symmetrise
from motet_models.align.translations import estimate_translations
from motet_models.arrays.parallel import core_count, map_on_cores
from motet_models.arrays.ragged import Ragged, stacked
from motet_models.arrays.types import Flags, Floats, frozen

IBM1_ROUNDS = 4
HMM_ROUNDS = 4
DIRECTIONAL_ROUNDS = 2

_LINK_THRESHOLD = 0.4
_JUMP_PRIOR = 100.0  # the strength of the prior on a word's jumps, in observations

Models = tuple[Direction, Direction]
Expectations = tuple[Expectation, Expectation]
Proposer = Callable[[PairRange], tuple[Flags, Flags]]
"""For each cell of a batch, whether it is a link forward, and backward."""


class Alignment(NamedTuple):
    corpus: AlignedCorpus
    grid: Grid
    ibm1: Models
    """Forward, which gives p(target word | source word), and backward."""
    hmms: Models
    """Trained by agreement. The other aligners start from them."""


def align(
    source: Ragged, target: Ragged, progress: Callable[[str], None] = lambda _: None
) -> Alignment:
    grid = build_grid(source, target)
    ibm1 = Direction.uniform(grid, True), Direction.uniform(grid, False)
    progress("IBM 1")
    for _ in range(IBM1_ROUNDS):
        ibm1 = reestimate(grid, ibm1, use_jumps=False, agree=False)
    progress("HMM")
    hmms = train_hmms(grid, ibm1, agree=True)
    propose = partial(likely_links, grid, hmms, use_jumps=True)
    [links] = symmetrised(grid, propose, [DEFAULT_HEURISTIC])
    return frozen(Alignment(AlignedCorpus(source, target, links), grid, ibm1, hmms))


def train_hmms(grid: Grid, models: Models, agree: bool) -> Models:
    for _ in range(HMM_ROUNDS):
        models = reestimate(grid, models, use_jumps=True, agree=agree)
    return models


def directional_hmms(alignment: Alignment) -> Models:
    """The HMMs after further rounds, each on its own, in which a word can gain several others.

    Agreement links one to one. Without it from the start, rare words take all those around them.
    """
    models = alignment.hmms
    for _ in range(DIRECTIONAL_ROUNDS):
        models = reestimate(alignment.grid, models, use_jumps=True, agree=False)
    return models


def link_posteriors(
    grid: Grid, models: Models, batch: PairRange, use_jumps: bool
) -> tuple[Floats, Floats]:
    forward, backward = (expect(model, grid.cells, *batch, use_jumps) for model in models)
    return forward.links, backward.links


def likely_links(
    grid: Grid, models: Models, batch: PairRange, use_jumps: bool
) -> tuple[Flags, Flags]:
    forward, backward = link_posteriors(grid, models, batch, use_jumps)
    return forward > _LINK_THRESHOLD, backward > _LINK_THRESHOLD


def symmetrised(grid: Grid, propose: Proposer, heuristics: Sequence[Heuristic]) -> list[Ragged]:
    """The links of the whole corpus under each heuristic."""

    def join(batch: PairRange) -> list[Ragged]:
        rows, columns = (sizes(side, np.arange(*batch)) for side in grid[:2])
        proposed = propose(batch)
        return [symmetrise(rows, columns, *proposed, HEURISTICS[name]) for name in heuristics]

    return [*map(stacked, zip(*map_on_cores(join, batches(*grid[:2])), strict=True))]


def reestimate(grid: Grid, models: Models, use_jumps: bool, agree: bool) -> Models:
    """One round of EM. Counts are added in corpus order, so cores do not change the result."""
    counts = [
        Counts(*(np.zeros(part.shape) for part in (model.translations, model.nulls, model.jumps)))
        for model in models
    ]

    def expect_batch(batch: PairRange) -> Expectations:
        forward, backward = (expect(model, grid.cells, *batch, use_jumps) for model in models)
        if not agree:
            return forward, backward
        agreed = forward.links * backward.links
        return forward._replace(links=agreed), backward._replace(links=agreed)

    def count(group: list[PairRange], expected: list[Expectations], side: int) -> None:
        for batch, both in zip(group, expected, strict=True):
            add_counts(models[side], grid.cells, *batch, both[side], counts[side])

    for group in batch_groups(grid):
        map_on_cores(partial(count, group, map_on_cores(expect_batch, group)), (0, 1))
    forward, backward = map_on_cores(lambda at: _maximise(grid, models[at], counts[at]), (0, 1))
    return forward, backward


def batch_groups(grid: Grid) -> Iterator[list[PairRange]]:
    """A few batches for each core at a time, so that few expectations wait in memory."""
    remaining = batches(grid.source, grid.target)
    return iter(lambda: list(islice(remaining, 8 * core_count())), [])


def _maximise(grid: Grid, model: Direction, counts: Counts) -> Direction:
    overall = counts.jumps.sum(axis=0) + 1
    jumps = counts.jumps + _JUMP_PRIOR * overall / overall.sum()
    model = model._replace(jumps=jumps.astype(np.float32))
    return estimate_translations(grid, model, counts.translations, counts.nulls)
