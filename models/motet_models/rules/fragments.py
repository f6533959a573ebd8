"""Finds the tree fragments that are string-to-tree rules: a frontier node less one or two others.

A frontier node is a node of the target's tree whose words form a block (Galley et al. 2004).
Its source span ends in linked words, so an unlinked one belongs to the lowest node around it.
"""

from typing import NamedTuple

import numpy as np

from motet_models.align.combined import CombinedCorpus
from motet_models.align.corpus import AlignedCorpus
from motet_models.align.spans import BLOCK
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Longs, Record, Records, frozen
from motet_models.rules.extraction import NO_HOLE, SITE


class FragmentLimits(NamedTuple):
    words: int
    """On either side."""
    size: int
    """The most minimal rules with slots in a composed rule. SPMT rules are exempt."""


class _Frontier(NamedTuple):
    blocks: Records
    """The frontier nodes, in post-order."""
    firsts: Longs
    """Each node's first descendant, or the node itself if it has none."""
    sizes: Longs
    """How many minimal rules with slots build each node."""


def find_fragments(
    corpus: CombinedCorpus, starts: Longs, ends: Longs, limits: FragmentLimits
) -> tuple[Records, Records]:
    """The blocks and the sites, given the span of each tree node in post-order."""
    all_blocks, all_sites, count = [], [], 0
    for number, aligned in enumerate(corpus.each()):
        frontier = _frontier(aligned, starts, ends)
        frontier.blocks["sentence"] += number * corpus.source.row_count
        arguments = frozen(frontier), limits, count
        sites = np.empty(_find_sites(*arguments, np.empty(0, SITE)), SITE)
        _find_sites(*arguments, sites)
        all_blocks.append(frontier.blocks)
        all_sites.append(sites)
        count += len(frontier.blocks)
    return np.concatenate(all_blocks, dtype=BLOCK), np.concatenate(all_sites, dtype=SITE)


def _frontier(corpus: AlignedCorpus, starts: Longs, ends: Longs) -> _Frontier:
    source, target, _ = corpus
    sources, targets = corpus.link_ends()
    source_links = offsets_of(np.bincount(sources, minlength=len(source.values)))
    target_links = offsets_of(np.bincount(targets, minlength=len(target.values)))
    lows, highs = (
        np.full(len(target.values) + 1, far, np.int64) for far in (len(source.values), 0)
    )
    np.minimum.at(lows, targets, sources)
    np.maximum.at(highs, targets, sources + 1)
    bounds = np.column_stack((starts, ends)).ravel()
    lows, highs = np.minimum.reduceat(lows, bounds)[::2], np.maximum.reduceat(highs, bounds)[::2]
    links = target_links[ends] - target_links[starts]
    is_frontier = (links > 0) & (source_links[highs] - source_links[lows] == links)
    starts, ends, lows, highs = (column[is_frontier] for column in (starts, ends, lows, highs))

    blocks = np.empty(len(starts), BLOCK)
    blocks["sentence"] = pairs = target.owners[starts]
    blocks["start"], blocks["end"] = (lows, highs) - source.offsets[pairs]
    blocks["target_start"], blocks["target_end"] = (starts, ends) - target.offsets[pairs]
    firsts = np.searchsorted(ends, starts, "right")
    rules_before = offsets_of(firsts < np.arange(len(firsts)))
    return _Frontier(blocks, firsts, rules_before[1:] - rules_before[firsts])


@kernel
def _find_sites(frontier: _Frontier, limits: FragmentLimits, origin: int, sites: Records) -> int:
    """Counts the sites, and writes as many as there is room for. Blocks count from `origin`."""
    count = 0
    for root in range(len(frontier.blocks)):
        for first in range(frontier.firsts[root], root):
            if frontier.blocks[first].start - frontier.blocks[root].start > limits.words:
                continue
            for second in range(frontier.firsts[root], root + 1):
                other = NO_HOLE if second == root else second
                if _is_rule(frontier, limits, root, first, other):
                    if count < len(sites):
                        site = sites[count]
                        site.block, site.first = origin + root, origin + first
                        site.second = NO_HOLE if other == NO_HOLE else origin + other
                    count += 1
    return count


@inline
def _is_rule(
    frontier: _Frontier, limits: FragmentLimits, root: int, first: int, second: int
) -> bool:
    whole, one = frontier.blocks[root], frontier.blocks[first]
    before, between, after = one.start - whole.start, 0, whole.end - one.end
    target_words = _height(whole) - _height(one)
    size = frontier.sizes[root] - frontier.sizes[first]
    if second != NO_HOLE:
        other = frontier.blocks[second]
        between, after = other.start - one.end, whole.end - other.end
        target_words, size = target_words - _height(other), size - frontier.sizes[second]
    words = before + between + after
    if between < 0 or max(words, target_words) > limits.words:
        return False
    is_spmt = 0 < words == max(before, between, after)  # its source words are one phrase
    return bool(size <= limits.size or is_spmt)


@inline
def _height(block: Record) -> int:
    return int(block.target_end - block.target_start)
