"""The aligners by name, each as a function from a sentence's hypotheses to their network."""

from collections.abc import Callable
from functools import cached_property

from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.combine.aligners.hmm import INDIRECT_JUMPS, build_incrementally, hmm_links
from motet_models.combine.aligners.linking import association_links, chunk_links
from motet_models.combine.aligners.similarity import form_similarities
from motet_models.combine.aligners.ter import ter_links
from motet_models.combine.network.arcs import Arcs, collect_arcs
from motet_models.combine.network.builder import build_network
from motet_models.combine.network.entries import Entries
from motet_models.optimize.bleu import pack_spellings

LONGEST_ALIGNED = 150
"""Beyond this many tokens every aligner gives way to `wra`, since an HMM's time is cubic."""


class Comparison:
    """What is known of a sentence's words. Without a model, that is their form."""

    jumps = INDIRECT_JUMPS

    def __init__(self, entries: Entries) -> None:
        self.entries = entries

    @cached_property
    def similarities(self) -> Doubles:
        return frozen(self.compare())

    def compare(self) -> Doubles:
        """For each word of a backbone, how well each word stands for it."""
        return form_similarities(frozen(pack_spellings(self.entries.spellings)))

    def arcs(self, aligner: str, backbones: int) -> Arcs:
        if self.entries.aligned.lengths.max() > LONGEST_ALIGNED:
            aligner = "wra"
        rows = range(min(backbones, len(self.entries.nbest)))
        return collect_arcs(self.entries, [ALIGNERS[aligner](self, row) for row in rows])


def _pairwise(link: Callable[[Comparison, Ints], Ints]) -> Callable[[Comparison, int], Ints]:
    def build(words: Comparison, backbone: int) -> Ints:
        entries = words.entries
        links = link(words, entries.aligned.row(backbone))
        return build_network(entries.aligned, backbone, entries.pinned, links)

    return build


def _ter(words: Comparison, backbone: Ints) -> Ints:
    return ter_links(words.entries.aligned, backbone)


def _chunks(words: Comparison, backbone: Ints) -> Ints:
    return chunk_links(words.entries.aligned, backbone)


def _association(words: Comparison, backbone: Ints) -> Ints:
    return association_links(words.entries.aligned, backbone, words.similarities)


def _hmm(words: Comparison, backbone: Ints) -> Ints:
    return hmm_links(words.entries.aligned, backbone, words.similarities, words.jumps)


def _incremental(words: Comparison, backbone: int) -> Ints:
    aligned, pinned = words.entries.aligned, words.entries.pinned
    return build_incrementally(aligned, backbone, pinned, words.similarities, words.jumps)


ALIGNERS: dict[str, Callable[[Comparison, int], Ints]] = {
    "wra": _pairwise(_chunks),
    "ter": _pairwise(_ter),
    "cla": _pairwise(_association),
    "ihmm": _pairwise(_hmm),
    "giza": _pairwise(_hmm),
    "inchmm": _incremental,
}
"""`giza` differs from `ihmm` in its Comparison, which is trained."""
