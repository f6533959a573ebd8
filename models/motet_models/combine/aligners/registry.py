"""The hypothesis aligners by name. Each builds a confusion network around a backbone."""

from collections.abc import Callable
from functools import cached_property

from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.combine.aligners.hmm import INDIRECT_JUMPS, build_incrementally, hmm_links
from motet_models.combine.aligners.linking import association_links, chunk_links
from motet_models.combine.aligners.similarity import form_similarities
from motet_models.combine.aligners.ter import ter_links
from motet_models.combine.network.arcs import Arcs, collect_arcs
from motet_models.combine.network.builder import build_network
from motet_models.combine.network.entries import NetworkEntries
from motet_models.optimize.bleu import pack_spellings
from motet_shared.cancellation import stop_if_cancelled

ALIGNERS = ("wra", "ter", "cla", "ihmm", "giza", "inchmm")
"""`giza` differs from `ihmm` only in taking its similarities and jumps from a PairModel."""
LONGEST_ALIGNED = 150
"""Longer hypotheses are always aligned by `wra`, since an HMM takes cubic time."""

Refine = Callable[[Doubles], Doubles]


class WordMatcher:
    """Aligns hypotheses on the similarity of their words' forms, which `refine` may improve."""

    def __init__(
        self, entries: NetworkEntries, refine: Refine | None = None, jumps: Doubles = INDIRECT_JUMPS
    ) -> None:
        self._entries, self._refine, self._jumps = entries, refine, jumps

    def arcs(self, aligner: str, backbones: int) -> Arcs:
        if self._entries.aligned.lengths.max() > LONGEST_ALIGNED:
            aligner = "wra"
        rows = range(min(backbones, len(self._entries.nbest)))
        return collect_arcs(self._entries, [self._network(aligner, row) for row in rows])

    @cached_property
    def _similarities(self) -> Doubles:
        """The similarity of each backbone word (row) to each hypothesis word (column)."""
        by_form = form_similarities(frozen(pack_spellings(self._entries.spellings)))
        return frozen(self._refine(by_form) if self._refine else by_form)

    def _network(self, aligner: str, backbone: int) -> Ints:
        """The slot of each token. All but `inchmm` link each hypothesis to the backbone alone."""
        stop_if_cancelled()
        aligned, pinned = self._entries.aligned, self._entries.pinned
        if aligner == "inchmm":
            return build_incrementally(aligned, backbone, pinned, self._similarities, self._jumps)
        if aligner == "wra":
            links = chunk_links(aligned, aligned.row(backbone))
        elif aligner == "ter":
            links = ter_links(aligned, aligned.row(backbone))
        elif aligner == "cla":
            links = association_links(aligned, aligned.row(backbone), self._similarities)
        else:
            links = hmm_links(aligned, aligned.row(backbone), self._similarities, self._jumps)
        return build_network(aligned, backbone, pinned, links)
