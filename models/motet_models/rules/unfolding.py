"""Cuts each sentence pair, in the one way that there is, into its smallest blocks in order.

Unfolding (Crego, Mariño and de Gispert 2005) first gives the source the order of the target, so
that a long move leaves small blocks in place of one that spans it.
"""

from dataclasses import dataclass

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.align.spans import BLOCK
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Longs, Records, frozen


@dataclass(frozen=True)
class Segmentation:
    corpus: AlignedCorpus
    """With its source in the order of the blocks."""
    order: Longs
    """For each of those source tokens, its position in the original text."""
    blocks: Records
    """They follow each other on both sides. Each has a source word, but may have no target word."""


def segment(corpus: AlignedCorpus, unfold: bool) -> Segmentation:
    """An unlinked target word joins the next block. An unlinked source word is one of its own."""
    source, target, links = corpus
    lowest, highest = _link_extents(corpus, unfold)
    groups = _target_groups(corpus, lowest, highest)
    order, firsts, owners = _source_blocks(source, np.append(groups, -1)[lowest])

    widths = np.bincount(groups[groups >= 0], minlength=len(groups) + 1)[owners] * (owners >= 0)
    blocks, sentences = np.empty(len(firsts), BLOCK), source.owners[firsts]
    before = widths.cumsum() - widths
    blocks["sentence"], blocks["start"] = sentences, firsts - source.offsets[sentences]
    blocks["end"] = blocks["start"] + np.diff(firsts, append=len(order))
    blocks["target_start"] = before - before[sentences.searchsorted(sentences)]
    blocks["target_end"] = blocks["target_start"] + widths

    sources, moved = corpus.link_ends()[0], links.values.copy()
    moved[0::2] += order.argsort()[sources] - sources
    unfolded = Ragged(source.values[order], source.offsets), target, Ragged(moved, links.offsets)
    return Segmentation(frozen(AlignedCorpus(*unfolded)), order, blocks)


def _link_extents(corpus: AlignedCorpus, unfold: bool) -> tuple[Longs, Longs]:
    """Each source token's first and last target token. Unlinked, it has the text's end and -1.

    Without `unfold`, they widen to those of the tokens whose links cross its own.
    """
    sources, targets = corpus.link_ends()
    size, end = len(corpus.source.values), len(corpus.target.values)
    lowest, highest = np.full(size, end), np.full(size, -1)
    np.minimum.at(lowest, sources, targets)
    np.maximum.at(highest, sources, targets)
    if not unfold:
        is_linked = highest >= 0
        lowest[is_linked] = np.minimum.accumulate(lowest[is_linked][::-1])[::-1]
        highest[is_linked] = np.maximum.accumulate(highest[is_linked])
    return lowest, highest


def _target_groups(corpus: AlignedCorpus, lowest: Longs, highest: Longs) -> Longs:
    """Each target token's run, such that no source word links to two. -1 in a pair with no link."""
    target, is_linked = corpus.target, highest >= 0
    positions, reach = np.arange(len(target.values)), np.full(len(target.values), -1)
    np.maximum.at(reach, lowest[is_linked], highest[is_linked])
    is_last = np.maximum.accumulate(reach) == positions
    groups, closed = is_last.cumsum() - is_last, np.append(0, is_last.cumsum())[target.offsets]
    # The last run also takes the unlinked words after it.
    groups = np.minimum(groups, closed[1:][target.owners] - 1)
    return np.where(groups >= closed[:-1][target.owners], groups, -1)


def _source_blocks(source: Ragged, groups: Longs) -> tuple[Longs, Longs, Longs]:
    """The tokens' order, the place in it of each block's first, and each block's group or -1.

    An unlinked token follows the block of the word on its left, unless it stands inside that.
    """
    positions, is_linked = np.arange(len(groups)), groups >= 0
    left = np.maximum.accumulate(np.where(is_linked, positions, -1))
    right = np.minimum.accumulate(np.where(is_linked, positions, len(groups))[::-1])[::-1]
    padded = np.append(groups, -1)
    anchors = np.where(left >= source.offsets[source.owners], padded[left], -1)
    groups = np.where(anchors == padded[right], anchors, -1)
    order = np.lexsort((groups < 0, anchors, source.owners))
    groups = groups[order]
    firsts = np.flatnonzero((groups < 0) | (np.diff(groups, prepend=-1) != 0))
    return order, firsts, groups[firsts]
