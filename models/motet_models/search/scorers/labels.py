"""Gives each item the label of its rule's root."""

from typing import NamedTuple

from motet_models.arrays.bits import extend_hash, float_of, high_half, low_half
from motet_models.arrays.compiled import inline
from motet_models.arrays.table import MISSING, Table, lookup, new_table
from motet_models.arrays.types import Ints, frozen
from motet_models.rules.labels import NO_LABEL
from motet_models.rules.table import INVERTED_RULE, STRAIGHT_RULE
from motet_models.search.forest import NONE, Edge
from motet_models.search.scoring import Layout, Search, charge

_SOFT_FEATURES = ("mismatches", "merges", "inversions")
_MISMATCHES, _MERGES, _INVERSIONS = range(len(_SOFT_FEATURES))


class LabelScorer(NamedTuple):
    """The chart matches labels, except an older model's, where a mismatch only has a cost."""

    labels: Ints
    """For each rule, its root's label. An older model has those of its two slots after it."""
    column: int
    merges: Table
    """An older model's rules without words: from `merge_key` to (log-probability, root)."""
    feature: int

    @staticmethod
    def hard(roots: Ints, layout: Layout) -> "LabelScorer":
        return LabelScorer(roots.reshape(-1, 1), layout.state(NO_LABEL), frozen(new_table(0)), NONE)

    @staticmethod
    def soft(labels: Ints, merges: Table, layout: Layout) -> "LabelScorer":
        return LabelScorer(labels, layout.state(NO_LABEL), merges, layout.features(*_SOFT_FEATURES))

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        rule = search.ranking.options[edge.option].rule
        state[self.column] = self.labels[rule, 0]
        if self.feature == NONE:
            return 0.0
        states = search.forest.states
        left, right = states[edge.left, self.column], states[edge.right, self.column]
        if rule in (STRAIGHT_RULE, INVERTED_RULE):
            merge = lookup(self.merges, merge_key(left, right, rule == INVERTED_RULE))
            total = charge(search, self.feature + _INVERSIONS, rule == INVERTED_RULE)
            if merge == MISSING:
                return total + charge(search, self.feature + _MISMATCHES, 2)
            state[self.column] = low_half(merge)
            return total + charge(search, self.feature + _MERGES, float_of(high_half(merge)))
        first, second = self.labels[rule, 1], self.labels[rule, 2]
        first_differs = first != NO_LABEL and first != left
        mismatches = first_differs + (second != NO_LABEL and second != right)
        return charge(search, self.feature + _MISMATCHES, mismatches)


@inline
def merge_key(left: int, right: int, is_inverted: bool) -> int:
    return extend_hash(extend_hash(is_inverted + 0, left), right)
