"""Turns dependency trees into labelled constituent trees, binarised around their heads.

A head takes one dependent at a time, and each step is a node (Wang, Knight and Marcu 2007). A node
such as `@NP` is one that binarisation adds: its phrase is not complete yet.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from motet_models.arrays.types import Ints, Longs
from motet_models.syntax.categories import (
    MERGED_TAGS,
    PHRASE_MARKED_BY_RELATION,
    PHRASE_MARKED_BY_TAG,
    PHRASE_OF_RELATION,
    PHRASE_OF_TAG,
    ROLES,
    Role,
)
from motet_models.syntax.trees import Trees, label_id

_SENTENCE, _UNKNOWN_PHRASE = "TOP", "XP"
_NEVER_ONE_WORD = ("PP", _UNKNOWN_PHRASE)
_PHRASAL_ROLES = (Role.COMPLEMENT, Role.ADJUNCT, Role.SUBJECT, Role.CONJUNCT)
_AFTER_WH = {"SQ": "SBARQ", "S": "SBAR", **dict.fromkeys(("NP", "QP", "ADJP", "ADVP"), "WHNP")}

_Subtree = tuple[int, int, int]
"""Its start, its end and its head."""


@dataclass(frozen=True)
class Constituents:
    """The nodes of a text's trees in post-order. No two have the same span."""

    starts: Longs
    ends: Longs
    labels: Ints
    """As `label_id`s."""
    tags: Ints
    """A word's tag, which is below its label if it is a phrase by itself. Otherwise the label."""


def constituents_of(trees: Trees, offsets: Longs) -> Constituents:
    """`offsets` are where the sentences start, and where the last ends."""
    converter = _Converter(trees)
    for start, end in pairwise(offsets.tolist()):
        for root_start, root_end, root in converter.subtrees(start, end):
            converter.convert(root_start, root_end, root)
            if root_start > start:
                converter.add(start, root_end, _SENTENCE)
    nodes = np.array(converter.nodes, np.int64).reshape(-1, 4)
    starts, ends, labels, tags = nodes[np.lexsort((-nodes[:, 0], nodes[:, 1]))].T
    return Constituents(starts, ends, labels.astype(np.int32), tags.astype(np.int32))


class _Converter:
    def __init__(self, trees: Trees) -> None:
        self._heads: list[int] = trees.heads.tolist()
        self._tags: list[int] = trees.tags.tolist()
        self._relations: list[int] = trees.relations.tolist()
        self._ends: list[int] = trees.ends.tolist()
        self._roles = [ROLES.get(relation, Role.ADJUNCT) for relation in self._relations]
        self.nodes: list[int] = []
        """Start, end, label and tag, for one node after another."""

    def add(self, start: int, end: int, label: str) -> None:
        self.nodes += start, end, label_id(label), label_id(label)

    def subtrees(self, start: int, end: int) -> list[_Subtree]:
        """Those that make up a span. Where arcs cross, one takes in the words between its own."""
        heads, found = self._heads, []
        while start < end:
            top = start
            while start <= heads[top] < end and heads[top] != top:
                top = heads[top]
            found.append((start, min(self._ends[top], end), top))
            start = found[-1][1]
        return found

    def convert(self, start: int, end: int, head: int) -> str:
        """Adds the nodes of a subtree, and returns the label of its phrase."""
        tag, relation = self._tags[head], self._relations[head]
        label = PHRASE_OF_TAG.get(tag) or PHRASE_OF_RELATION.get(relation, _UNKNOWN_PHRASE)
        first, last = self._word_start(start, head), head + 1
        steps = [*self._in_order(self.subtrees(start, first), self.subtrees(last, end))]

        is_phrase = steps[0][0] > Role.COMPLEMENT if steps else self._roles[head] in _PHRASAL_ROLES
        tag = label_id(MERGED_TAGS[tag]) if tag in MERGED_TAGS else tag
        top = label_id(label) if is_phrase and label not in _NEVER_ONE_WORD else tag
        self.nodes += first, last, top, tag

        for number, (role, dependent) in enumerate(steps, 1):
            label = self._joined(label, self.convert(*dependent), dependent[2], head)
            first, last = min(first, dependent[0]), max(last, dependent[1])
            closes = role == Role.SEPARATOR and dependent[1] == end
            if closes and self._heads[head] == head:
                label = _SENTENCE
            is_open = number < len(steps) and (
                steps[number][0] <= Role.COMPLEMENT or (role == Role.SEPARATOR and not closes)
            )
            self.add(first, last, "@" + label if is_open else label)
        return label

    def _word_start(self, start: int, head: int) -> int:
        """In a text of characters, those of a word depend on its last, and share its labels."""
        first = head
        while (
            first > start
            and self._heads[first - 1] == head
            and self._tags[first - 1] == self._tags[head]
            and self._relations[first - 1] == self._relations[head]
        ):
            first -= 1
        return first

    def _in_order(
        self, before: list[_Subtree], after: list[_Subtree]
    ) -> Iterator[tuple[Role, _Subtree]]:
        """The nearest dependent of one side or the other: by role, and else the right one first."""
        left = [(self._roles[each[2]], each) for each in before]
        # A subject that follows its verb joins it before a wh-phrase does.
        right = [
            (Role.COMPLEMENT if (role := self._roles[each[2]]) == Role.SUBJECT else role, each)
            for each in reversed(after)
        ]
        while left or right:
            yield (right if not left or (right and right[-1][0] <= left[-1][0]) else left).pop()

    def _joined(self, label: str, dependent_label: str, dependent: int, head: int) -> str:
        """The label of a phrase once it has taken a dependent."""
        role, precedes = self._roles[dependent], dependent < head
        if label == _SENTENCE:
            return label
        if role == Role.SUBJECT:
            return "S" if precedes else "SQ"
        if role == Role.AUXILIARY and precedes and label == "S":
            return "SQ"
        if role in (Role.AUXILIARY, Role.MARKER):
            marked = PHRASE_MARKED_BY_TAG.get(self._tags[dependent])
            return marked or PHRASE_MARKED_BY_RELATION.get(self._relations[dependent], label)
        return _AFTER_WH.get(label, label) if precedes and dependent_label[:2] == "WH" else label
