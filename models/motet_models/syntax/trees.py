"""The trees of a text as arrays, and the constituents that their heads project."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Ints, Longs, frozen
from motet_shared.sentence import Tree

CONSTITUENT, PART, SIBLINGS, CROSSING = range(4)
"""A whole subtree, a head with some whole dependents, a run of subtrees, or none of these."""


class Trees(NamedTuple):
    """One entry for each token. Positions count from the start of the text."""

    heads: Ints
    tags: Ints
    relations: Ints
    firsts: Ints
    """The extent of the token's subtree."""
    ends: Ints


class SpanSyntax(NamedTuple):
    """One entry for each span."""

    heads: Ints
    """The position of the token that governs most of it."""
    shapes: Ints
    categories: Ints
    openings: Ints
    """The relation of the largest subtree that starts it and fits in it."""
    closings: Ints


def pack_trees(trees: Sequence[Tree | None], lengths: Iterable[int]) -> Trees:
    """Packs trees. A missing or invalid one becomes unlabelled words with no heads."""
    valid = [
        tree if tree and is_valid_tree(tree, length) else _flat(length)
        for tree, length in zip(trees, lengths, strict=True)
    ]
    sizes = [len(tree.heads) for tree in valid]
    heads = np.fromiter(chain.from_iterable(tree.heads for tree in valid), np.int32)
    heads += offsets_of(sizes)[:-1].repeat(sizes).astype(np.int32)
    tags = np.array([label_id(tag) for tree in valid for tag in tree.tags], np.int32)
    relations = np.array([label_id(name) for tree in valid for name in tree.relations], np.int32)
    return frozen(Trees(heads, tags, relations, *_extents(heads)))


def is_valid_tree(tree: Tree, length: int) -> bool:
    """Whether it has an entry for each token, and every chain of heads ends in a root."""
    heads = list(tree.heads)
    if not len(heads) == len(tree.tags) == len(tree.relations) == length:
        return False
    if not all(0 <= head < length for head in heads):
        return False
    for _ in range(length.bit_length()):
        heads = [heads[head] for head in heads]
    return all(tree.heads[top] == top for top in heads)


@lru_cache(maxsize=4096)
def label_id(label: str) -> int:
    return zlib.crc32(label.encode()) >> 1


def _flat(length: int) -> Tree:
    return Tree(tuple(range(length)), ("",) * length, ("",) * length)


@kernel
def _extents(heads: Ints) -> tuple[Ints, Ints]:
    firsts, ends = np.empty(len(heads), np.int32), np.empty(len(heads), np.int32)
    for token in range(len(heads)):
        firsts[token], ends[token] = token, token + 1
    for token in range(len(heads)):
        above = token
        while heads[above] != above:
            above = heads[above]
            firsts[above], ends[above] = min(firsts[above], token), max(ends[above], token + 1)
    return firsts, ends


@inline
def joined_label(first: int, second: int) -> int:
    return extend_hash(extend_hash(0, first), second) & 0x7FFF_FFFF


@kernel
def describe_spans(trees: Trees, starts: Longs, ends: Longs) -> SpanSyntax:
    columns = np.zeros((5, len(starts)), np.int32)
    found = SpanSyntax(columns[0], columns[1], columns[2], columns[3], columns[4])
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        # Its tops are the tokens whose heads lie outside it.
        first_top = last_top = head = -1
        covered = opening = closing = 0
        are_siblings = dependents_are_whole = True
        for token in range(start, end):
            first, last = trees.firsts[token], trees.ends[token]
            if first == start and opening < last - first <= end - start:
                opening, found.openings[span] = last - first, trees.relations[token]
            if last == end and closing < last - first <= end - start:
                closing, found.closings[span] = last - first, trees.relations[token]
            if start <= trees.heads[token] < end and trees.heads[token] != token:
                dependents_are_whole &= start <= first and last <= end
                continue
            first_top, last_top = token if first_top < 0 else first_top, token
            are_siblings &= trees.heads[token] == trees.heads[first_top]
            are_siblings &= start <= first and last <= end
            if min(last, end) - max(first, start) >= covered:
                covered, head = min(last, end) - max(first, start), token
        if first_top == last_top:
            shape = CONSTITUENT if are_siblings else PART if dependents_are_whole else CROSSING
            category = joined_label(trees.tags[head], trees.relations[head])
        else:
            shape = SIBLINGS if are_siblings else CROSSING
            category = joined_label(trees.relations[first_top], trees.relations[last_top])
        found.heads[span], found.shapes[span] = head, shape
        found.categories[span] = joined_label(category, shape)
    return found
