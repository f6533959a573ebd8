"""The treelets of a source tree: its connected subgraphs (Quirk, Menezes and Cherry 2005).

A treelet's root may be a wildcard, which leaves a run of siblings as its tops. Its words are a
mask, in which bit REACH is its first top.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import bit_count
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Ints, Longs, frozen

MAX_WORDS = 4
MAX_ADJACENT_WORDS = 7
"""Treelets without gaps are few, so they may be larger."""
MAX_SIBLINGS = 6
"""The most dependents on one side of a head."""
REACH = 31
_NO_SIBLING = -1


class SourceTrees(NamedTuple):
    """One entry for each token. Positions count from the start of the text."""

    heads: Ints
    depths: Ints
    dependents: Ragged
    """From left to right."""
    next_siblings: Ints
    """The next dependent on the same side of the same head."""


def source_trees(parsed_heads: Ints, text: Ragged) -> SourceTrees:
    """The trees as treelets take them.

    In a sentence with no tree each word depends on the next, so its treelets are its phrases.
    A dependent with too many siblings before its head hangs from the nearest of them.
    """
    tokens, sentences = np.arange(len(parsed_heads), dtype=np.int32), text.owners
    is_parsed = np.bincount(sentences, parsed_heads != tokens)[sentences] > 0
    following = np.minimum(tokens + 1, text.offsets[sentences + 1] - 1)
    heads = np.where(is_parsed, parsed_heads, following).astype(np.int32)
    outward, ranks = _outward(heads)
    excess = np.flatnonzero(ranks >= MAX_SIBLINGS)
    heads[outward[excess]] = outward[excess - 1]

    dependents = tokens[heads != tokens]
    dependents = dependents[np.argsort(heads[dependents], kind="stable")]
    sides = 2 * heads[dependents].astype(np.int64) + (dependents > heads[dependents])
    are_siblings, next_siblings = sides[1:] == sides[:-1], np.full_like(tokens, _NO_SIBLING)
    next_siblings[dependents[:-1][are_siblings]] = dependents[1:][are_siblings]
    offsets = offsets_of(np.bincount(heads[dependents], minlength=len(heads)))
    depths = _depths(frozen(heads))
    return frozen(SourceTrees(heads, depths, Ragged(dependents, offsets), next_siblings))


def head_relative_positions(heads: Ints) -> Ints:
    """-1 for the nearest dependent before its head, 1 for the nearest after it, 0 for a root."""
    (outward, ranks), positions = _outward(heads), np.zeros(len(heads), np.int32)
    positions[outward] = ranks * np.sign(outward - heads[outward])
    return positions


def _outward(heads: Ints) -> tuple[Longs, Longs]:
    """The dependents of each side of each head, nearest first, and their ranks there from 1."""
    dependents = np.flatnonzero(heads != np.arange(len(heads)))
    distances = dependents - heads[dependents]
    sides = 2 * heads[dependents].astype(np.int64) + (distances > 0)
    order = np.lexsort((np.abs(distances), sides))
    return dependents[order], np.arange(1, len(order) + 1) - sides[order].searchsorted(sides[order])


@kernel
def _depths(heads: Ints) -> Ints:
    depths = np.zeros(len(heads), np.int32)
    for token in range(len(heads)):
        above = token
        while heads[above] != above:
            above = heads[above]
            depths[token] += 1
    return depths


@inline
def holds(top: int, words: int, token: int) -> bool:
    bit = token - top + REACH
    return 0 <= bit <= 2 * REACH and (words >> bit) & 1 == 1


@kernel
def treelets_at(trees: SourceTrees, top: int, start: int, end: int) -> list[tuple[int, int]]:
    """(How many tops, words) of each treelet whose first top is `top`, in the sentence given."""
    found, sibling = [(1, 1 << REACH)], trees.next_siblings[top]
    while sibling != _NO_SIBLING and sibling <= top + REACH and len(found) < MAX_WORDS:
        found.append((len(found) + 1, found[-1][1] | 1 << (sibling - top + REACH)))
        sibling = trees.next_siblings[sibling]
    for depth in range(trees.depths[top] + 1, trees.depths[top] + MAX_WORDS):
        for token in range(max(start, top - REACH), min(end, top + REACH + 1)):
            for index in range(len(found) if trees.depths[token] == depth else 0):
                tops, words = found[index]
                if holds(top, words, trees.heads[token]) and bit_count(words) < MAX_WORDS:
                    found.append((tops, words | 1 << (token - top + REACH)))
    for width in range(MAX_WORDS + 1, MAX_ADJACENT_WORDS + 1):
        for first in range(max(start, top + 1 - width), min(top, end - width) + 1):
            tops = _count_tops(trees.heads, top, first, first + width)
            if tops:
                found.append((tops, ((1 << width) - 1) << (first - top + REACH)))
    return found


@inline
def _count_tops(heads: Ints, top: int, start: int, end: int) -> int:
    """How many tops a span has, or 0 unless it is a treelet whose first top is `top`."""
    count = 0
    for token in range(start, end):
        is_top = heads[token] == token or not start <= heads[token] < end
        if token == top and not is_top:
            return 0
        if is_top and (token < top or heads[token] != heads[top]):
            return 0
        count += is_top
    return count
