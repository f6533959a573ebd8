"""Whether the trees in a rule's slots have the labels that it asks for."""

from typing import NamedTuple

from motet_models.arrays.bits import float_of, high_half, low_half
from motet_models.arrays.table import MISSING, Table, lookup
from motet_models.arrays.types import Ints
from motet_models.rules.ghkm import NO_LABEL, merge_key
from motet_models.rules.table import INVERTED_RULE, STRAIGHT_RULE
from motet_models.search.forest import Edge
from motet_models.search.scoring import Layout, Search, charge

LABEL_FEATURES = ("mismatches", "merges", "inversions")
_MISMATCHES, _MERGES, _INVERSIONS = range(len(LABEL_FEATURES))


class LabelScorer(NamedTuple):
    """Scores label agreement. A mismatch has a tuned cost, so parse errors are not fatal."""

    labels: Ints
    merges: Table
    feature: int
    column: int

    @staticmethod
    def of(labels: Ints, merges: Table, layout: Layout) -> "LabelScorer":
        return LabelScorer(labels, merges, layout.features(*LABEL_FEATURES), layout.state(NO_LABEL))

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        rule, states = search.ranking.options[edge.option].rule, search.forest.states
        left, right = states[edge.left, self.column], states[edge.right, self.column]
        if rule in (STRAIGHT_RULE, INVERTED_RULE):
            merge = lookup(self.merges, merge_key(left, right, rule == INVERTED_RULE))
            state[self.column] = NO_LABEL if merge == MISSING else low_half(merge)
            total = charge(search, self.feature + _INVERSIONS, rule == INVERTED_RULE)
            if merge == MISSING:
                return total + charge(search, self.feature + _MISMATCHES, 2)
            return total + charge(search, self.feature + _MERGES, float_of(high_half(merge)))
        state[self.column], first, second = self.labels[rule]
        first_differs = first != NO_LABEL and first != left
        mismatches = first_differs + (second != NO_LABEL and second != right)
        return charge(search, self.feature + _MISMATCHES, mismatches)
