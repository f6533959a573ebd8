"""Finds the treelets of a batch that have translations, and the dependents to put inside each."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import lowest_bit
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, span_of
from motet_models.arrays.table import MISSING
from motet_models.arrays.types import Ints, Longs, Records, record_type
from motet_models.arrays.vocabulary import UNKNOWN
from motet_models.rules.ranking import Ranking
from motet_models.rules.table import ROOT, RuleTable, child
from motet_models.search.forest import NONE
from motet_models.search.lookup import has_options
from motet_models.syntax.treelets import REACH, SourceTrees, holds, treelets_at

TREELET_MATCH = record_type(
    node=np.int32,
    top=np.int32,
    tops=np.int32,  # how many: more than one under a wildcard root
    first=np.int32,  # the dependents that go in its slots, or NONE
    second=np.int32,
    coverage=np.int32,  # which of a single top's dependents it and its slots translate
    words=np.int64,
)


class TreeletMatches(NamedTuple):
    """Those whose first top is token `n` lie from `offsets[n]` to `offsets[n + 1]`."""

    records: Records
    offsets: Longs


@kernel
def match_treelets(
    table: RuleTable, ranking: Ranking, text: Ragged, trees: SourceTrees
) -> TreeletMatches:
    """A rule has two slots. Its lower words' dependents need one, and its top's may take one."""
    found, offsets = [], np.zeros(len(text.values) + 1, np.int64)
    for sentence in range(len(text.offsets) - 1):
        start, end = span_of(text, sentence)
        for top in range(start, end):
            for tops, words in treelets_at(trees, top, start, end):
                node = _node_of(table, text.values, top, words)
                if not has_options(ranking, node):
                    continue
                needed, optional = _uncovered(trees, top, tops, words)
                if len(needed) > 2:
                    continue
                slots = needed + [NONE, NONE]  # noqa: RUF005 (Numba cannot unpack it)
                found.append((node, top, tops, slots[0], slots[1], words))
                for index in range(len(optional) if len(needed) < 2 else 0):
                    found.append((node, top, tops, optional[index], slots[0], words))
                    for other in range(0 if needed else index):
                        found.append((node, top, tops, optional[other], optional[index], words))
            offsets[top + 1] = len(found)

    records: Records = np.zeros(len(found), TREELET_MATCH)
    for index, match in enumerate(records):
        match.node, match.top, match.tops, match.first, match.second, match.words = found[index]
        start, end = span_of(trees.dependents, match.top)
        for bit, token in enumerate(trees.dependents.values[start:end]):
            is_inserted = token in (match.first, match.second)
            if is_inserted or holds(match.top, match.words, token):
                match.coverage |= 1 << bit
    return TreeletMatches(records, offsets)


@inline
def _node_of(table: RuleTable, text: Ints, top: int, words: int) -> int:
    """A treelet is looked up by its words alone, so another parse of them finds it too."""
    node = ROOT
    while words and node != MISSING:
        word, words = text[top - REACH + lowest_bit(words)], words & (words - 1)
        node = MISSING if word == UNKNOWN else child(table, node, word)
    return node


@kernel
def _uncovered(trees: SourceTrees, top: int, tops: int, words: int) -> tuple[list[int], list[int]]:
    """The dependents that a treelet leaves out: those of its other words, and of a single top."""
    lower, own, left = [], [], words
    while left:
        head, left = top - REACH + lowest_bit(left), left & (left - 1)
        for index in range(trees.dependents.offsets[head], trees.dependents.offsets[head + 1]):
            token = trees.dependents.values[index] + 0
            if holds(top, words, token):
                continue
            if head == top and tops == 1:
                own.append(token)
            else:
                lower.append(token)
    return lower, own
