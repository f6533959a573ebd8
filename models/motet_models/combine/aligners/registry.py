"""The hypothesis aligners by name. Each builds a confusion network around a backbone."""

from collections.abc import Callable
from functools import cached_property

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.combine.aligners.hmm import INDIRECT_JUMPS, build_incrementally, hmm_links
from motet_models.combine.aligners.linking import association_links, chunk_links
from motet_models.combine.aligners.similarity import form_similarities
from motet_models.combine.aligners.ter import ter_links
from motet_models.combine.network.arcs import Arcs, collect_arcs
from motet_models.combine.network.builder import build_network
from motet_models.combine.network.entries import NetworkEntries
from motet_models.optimize.bleu import pack_spellings

LONGEST_ALIGNED = 150
"""Longer hypotheses are always aligned by `wra`, since an HMM takes cubic time."""


class WordMatcher:
    """Scores the similarity of a sentence's words by their form, and aligns hypotheses on it."""

    jumps = INDIRECT_JUMPS

    def __init__(self, entries: NetworkEntries) -> None:
        self.entries = entries

    @cached_property
    def similarities(self) -> Doubles:
        return frozen(self.compare())

    def compare(self) -> Doubles:
        """The similarity of each backbone word (row) to each hypothesis word (column)."""
        return form_similarities(frozen(pack_spellings(self.entries.spellings)))

    def arcs(self, aligner: str, backbones: int) -> Arcs:
        if self.entries.aligned.lengths.max() > LONGEST_ALIGNED:
            aligner = "wra"
        rows = range(min(backbones, len(self.entries.nbest)))
        return collect_arcs(self.entries, [ALIGNERS[aligner](self, row) for row in rows])


def _pairwise(
    link: Callable[[WordMatcher, Ragged, Ints], Ints],
) -> Callable[[WordMatcher, int], Ints]:
    """An aligner that links each hypothesis to the backbone alone."""

    def build(matcher: WordMatcher, backbone: int) -> Ints:
        aligned, pinned = matcher.entries.aligned, matcher.entries.pinned
        links = link(matcher, aligned, aligned.row(backbone))
        return build_network(aligned, backbone, pinned, links)

    return build


def _association(matcher: WordMatcher, hypotheses: Ragged, backbone: Ints) -> Ints:
    return association_links(hypotheses, backbone, matcher.similarities)


def _hmm(matcher: WordMatcher, hypotheses: Ragged, backbone: Ints) -> Ints:
    return hmm_links(hypotheses, backbone, matcher.similarities, matcher.jumps)


def _incremental(matcher: WordMatcher, backbone: int) -> Ints:
    aligned, pinned = matcher.entries.aligned, matcher.entries.pinned
    return build_incrementally(aligned, backbone, pinned, matcher.similarities, matcher.jumps)


ALIGNERS: dict[str, Callable[[WordMatcher, int], Ints]] = {
    "wra": _pairwise(lambda _, hypotheses, backbone: chunk_links(hypotheses, backbone)),
    "ter": _pairwise(lambda _, hypotheses, backbone: ter_links(hypotheses, backbone)),
    "cla": _pairwise(_association),
    "ihmm": _pairwise(_hmm),
    "giza": _pairwise(_hmm),
    "inchmm": _incremental,
}
"""`giza` differs from `ihmm` only in using a TrainedMatcher."""
