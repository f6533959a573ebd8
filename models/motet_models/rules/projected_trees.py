"""Projects the source's dependency trees onto the target (Quirk, Menezes and Cherry 2005)."""

from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import span_of
from motet_models.arrays.types import Ints, frozen
from motet_models.syntax.treelets import SourceTrees
from motet_shared.nbest import UNLINKED


class ProjectedTrees(NamedTuple):
    """One entry for each target token. Positions count from the start of each text."""

    heads: Ints
    """A root is its own head."""
    anchors: Ints
    """The highest source token that it is linked to, or UNLINKED."""


def project_trees(corpus: AlignedCorpus, trees: SourceTrees) -> ProjectedTrees:
    sources, targets = corpus.link_ends()
    images = np.full(len(trees.heads), UNLINKED, np.int32)
    np.maximum.at(images, sources, targets.astype(np.int32))
    anchors = np.full(len(corpus.target.values), UNLINKED, np.int32)
    highest_first = np.lexsort((sources, trees.depths[sources]))
    linked, firsts = np.unique(targets[highest_first], return_index=True)
    anchors[linked] = sources[highest_first[firsts]]
    return frozen(ProjectedTrees(_project(corpus, trees.heads, images, anchors), anchors))


@kernel
def _project(corpus: AlignedCorpus, source_heads: Ints, images: Ints, anchors: Ints) -> Ints:
    """A source word's image, the last word linked to it, heads the others and its dependents'."""
    heads = np.empty(len(anchors), np.int32)
    for token, anchor in enumerate(anchors):
        heads[token] = token if anchor == UNLINKED else images[anchor]
        while anchor != UNLINKED and heads[token] == token and source_heads[anchor] != anchor:
            anchor = source_heads[anchor]
            heads[token] = token if images[anchor] == UNLINKED else images[anchor]
    for sentence in range(len(corpus.target.offsets) - 1):
        start, end = span_of(corpus.target, sentence)
        _reattach(heads, anchors, start, end)
        for token in range(start, end):
            if anchors[token] == UNLINKED:
                heads[token] = _head_of_unlinked(heads, anchors, token, start, end)
    return heads


@inline
def _reattach(heads: Ints, anchors: Ints, start: int, end: int) -> None:
    """Lifts words, shortest arc first, until the tree can be read off in the target's order."""
    while True:
        lifted, shortest = start, end - start
        for token in range(start, end):
            length = abs(heads[token] - token)
            if length < shortest and not _is_projective(heads, anchors, token):
                lifted, shortest = token, length
        if shortest == end - start:
            return
        head = heads[lifted]
        heads[lifted] = lifted if heads[head] == head else heads[head]


@inline
def _is_projective(heads: Ints, anchors: Ints, token: int) -> bool:
    """Whether its head governs every linked word between the two."""
    head = heads[token]
    for between in range(min(token, head) + 1, max(token, head)):
        above = between
        while above != head and heads[above] != above:
            above = heads[above]
        if above != head and anchors[between] != UNLINKED:
            return False
    return True


@inline
def _head_of_unlinked(heads: Ints, anchors: Ints, token: int, start: int, end: int) -> int:
    """The lower end of the shortest arc over it, or else the next linked word, or the last."""
    neighbour, lower, shortest = token, token, end - start
    for other in range(start, end):
        if anchors[other] == UNLINKED:
            continue
        neighbour = other if neighbour <= token else neighbour
        length = abs(heads[other] - other)
        if (other < token) != (heads[other] < token) and length < shortest:
            lower, shortest = other, length
    return neighbour if lower == token else lower
