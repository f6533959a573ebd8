"""A score that depends on the source span alone."""

from typing import NamedTuple

from motet_models.arrays.types import Floats, Ints
from motet_models.rules.table import GLUE_NODE
from motet_models.search.forest import START, Edge
from motet_models.search.scoring import Search, charge, rule_of


class SpanScores(NamedTuple):
    """Adds a span's value once for each span of a derivation that is within the window."""

    values: Floats
    """By (a span's last position, its width less one)."""
    feature: int

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        width = edge.end - edge.start
        repeats_its_tail = edge.left == START and rule_of(search, edge.option).node == GLUE_NODE
        if width > self.values.shape[1] or repeats_its_tail:
            return 0.0
        return charge(search, self.feature, self.values[edge.end - 1, width - 1])
