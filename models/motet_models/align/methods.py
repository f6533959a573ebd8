"""The aligners by name. Each proposes links in both directions, which are symmetrised."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from motet_models.align.aligner import (
    Alignment,
    Models,
    Proposer,
    directional_hmms,
    likely_links,
    symmetrised,
    train_hmms,
)
from motet_models.align.discriminative import DiscriminativeAligner, GoldLinks
from motet_models.align.grid import Grid, GridCells, PairRange, sizes
from motet_models.align.ibm3 import FertilityModel, fit_ibm3
from motet_models.align.ibm4 import fit_ibm4
from motet_models.align.itg import Itg, itg_links, train_itg
from motet_models.align.names import AlignerName
from motet_models.align.symmetrise import DEFAULT_HEURISTIC, Heuristic
from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags

_SYMMETRIC = ("itg", "discriminative")


class Aligners:
    """Some aligners of one corpus. Each model is trained once, however many build on it."""

    def __init__(
        self,
        alignment: Alignment,
        gold: GoldLinks | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._alignment, self._grid = alignment, alignment.grid
        self._gold, self._progress = gold, progress

    def links(self, name: AlignerName, heuristics: Sequence[Heuristic]) -> list[Ragged]:
        """An aligner's alignment under each heuristic."""
        if (name, *heuristics) == ("agreement", DEFAULT_HEURISTIC):
            return [self._alignment.corpus.links]
        self._progress(f"the aligner {name}")
        needed = heuristics[:1] if name in _SYMMETRIC else heuristics
        return symmetrised(self._grid, self._proposer(name), needed)

    def _proposer(self, name: AlignerName) -> Proposer:
        match name:
            case "ibm1":
                return partial(likely_links, self._grid, self._alignment.ibm1, use_jumps=False)
            case "hmm":
                return partial(likely_links, self._grid, self._hmms, use_jumps=True)
            case "agreement":
                return partial(likely_links, self._grid, self._alignment.hmms, use_jumps=True)
            case "ibm3":
                return partial(_best_links, self._grid, self.ibm3)
            case "ibm4":
                return partial(_best_links, self._grid, self.ibm4)
            case "itg":
                return partial(itg_links, self._grid, self._directional, self._itg)
            case "discriminative":
                return self.discriminative.links

    @cached_property
    def _hmms(self) -> Models:
        return train_hmms(self._grid, self._alignment.ibm1, agree=False)

    @cached_property
    def _directional(self) -> Models:
        return directional_hmms(self._alignment)

    @cached_property
    def ibm3(self) -> list[FertilityModel]:
        return map_on_cores(partial(fit_ibm3, self._grid), self._directional)

    @cached_property
    def ibm4(self) -> list[FertilityModel]:
        return map_on_cores(partial(fit_ibm4, self._grid), self.ibm3)

    @cached_property
    def _itg(self) -> Itg:
        return train_itg(self._grid, self._directional)

    @cached_property
    def discriminative(self) -> DiscriminativeAligner:
        aligner = DiscriminativeAligner(self._alignment, self._directional)
        if self._gold and self._gold.links.row_count:
            aligner.train(self._gold)
        return aligner


def _best_links(
    grid: Grid, both: Sequence[FertilityModel], batch: PairRange
) -> tuple[Flags, Flags]:
    """The best alignment that hill-climbing found in each direction."""

    def links(fitted: FertilityModel) -> Flags:
        model, rows = fitted.model, np.arange(*batch)
        sentences = rows.repeat(sizes(model.emitted, rows))
        tokens = np.arange(*model.emitted.offsets[list(batch)])
        steps, positions = tokens - model.emitted.offsets[sentences], fitted.positions[tokens]
        ends = (positions, steps) if model.given_is_source else (steps, positions)
        is_linked = positions < sizes(model.given, sentences)
        return GridCells(*(each[is_linked] for each in (sentences, *ends))).flags(grid, batch)

    forward, backward = map(links, both)
    return forward, backward
