"""Counts the pieces that a chart's glue joins."""

from typing import NamedTuple

from motet_models.arrays.types import Ints
from motet_models.rules.table import GLUE_RULE
from motet_models.search.forest import Edge
from motet_models.search.scoring import Search, charge


class GlueCount(NamedTuple):
    feature: int

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        return charge(search, self.feature, search.ranking.options[edge.option].rule == GLUE_RULE)
