"""The aligners by name. Each proposes links in both directions, which are symmetrised."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np

from motet_models.align.aligner import (
    Alignment,
    Models,
    Proposer,
    likely_links,
    link_posteriors,
    symmetrised,
    train_hmms,
)
from motet_models.align.discriminative import LinkLabels, classified_links, train_classifier
from motet_models.align.grid import Grid, GridCells, PairRange, batches, sizes
from motet_models.align.ibm3 import FertilityModel, fit_ibm3
from motet_models.align.ibm4 import fit_ibm4
from motet_models.align.itg import BEAM, itg_links
from motet_models.align.names import AlignerName
from motet_models.align.symmetrise import DEFAULT_HEURISTIC, Heuristic
from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags

_LEAST_ITG_POSTERIOR = 0.25
_VOTERS: tuple[AlignerName, ...] = ("hmm", "agreement")


class GoldLinks(NamedTuple):
    """The true links of some consecutive sentence pairs."""

    first_sentence: int
    links: Ragged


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
        needed = heuristics[:1] if name == "itg" else heuristics  # its links are symmetric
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
                return partial(_best_links, self._grid, self._ibm3)
            case "ibm4":
                return partial(_best_links, self._grid, self._ibm4)
            case "itg":
                return self._itg_links
            case "discriminative":
                return self._discriminative

    @cached_property
    def _hmms(self) -> Models:
        return train_hmms(self._grid, self._alignment.ibm1, agree=False)

    @cached_property
    def _ibm3(self) -> list[FertilityModel]:
        return map_on_cores(partial(fit_ibm3, self._grid), self._alignment.hmms)

    @cached_property
    def _ibm4(self) -> list[FertilityModel]:
        return map_on_cores(partial(fit_ibm4, self._grid), self._ibm3)

    def _itg_links(self, batch: PairRange) -> tuple[Flags, Flags]:
        forward, backward = link_posteriors(self._grid, self._alignment.hmms, batch, use_jumps=True)
        gains = ((forward + backward) / 2 - _LEAST_ITG_POSTERIOR).astype(np.float32)
        rows, columns = (sizes(side, np.arange(*batch)) for side in self._grid[:2])
        links = itg_links(rows, columns, gains, BEAM)
        return links, links

    @cached_property
    def _discriminative(self) -> Proposer:
        if self._gold and self._gold.links.row_count:
            first, links = self._gold
            known = [(first, first + links.row_count)]
            label = partial(self._gold_labels, self._gold)
        else:
            voters = [*dict.fromkeys(_VOTERS)]
            proposers = [self._proposer(name) for name in voters if name != "discriminative"]
            known, label = [*batches(*self._grid[:2])], partial(_voted_labels, proposers)
        classifier = train_classifier(self._alignment, known, label)
        return partial(classified_links, self._alignment, classifier)

    def _gold_labels(self, gold: GoldLinks, batch: PairRange) -> LinkLabels:
        is_link = GridCells.linked(gold.links, gold.first_sentence).flags(self._grid, batch)
        return LinkLabels(is_link, np.ones_like(is_link))


def _voted_labels(voters: Sequence[Proposer], batch: PairRange) -> LinkLabels:
    """Labels the cells on which all aligners agree, in either direction."""
    votes = [np.logical_or(*propose(batch)) for propose in voters]
    by_all, by_any = reduce(np.logical_and, votes), reduce(np.logical_or, votes)
    return LinkLabels(by_all, by_all == by_any)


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
