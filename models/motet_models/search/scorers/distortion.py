"""Distance-based distortion and lexicalised reordering, for stack decoders."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from motet_models.arrays.types import Floats, Ints
from motet_models.rules.ruleset import JUMP, MONOTONE, ORIENTATIONS, SWAP
from motet_models.rules.table import RuleTable
from motet_models.search.batch import distance
from motet_models.search.forest import NONE, START, Edge
from motet_models.search.scoring import Layout, Search, charge, rule_of

REORDERING_FEATURES = tuple(
    f"{orientation}-{side}" for side in ("backward", "forward") for orientation in ORIENTATIONS
)
_FORWARD = len(ORIENTATIONS)


class Distortion(NamedTuple):
    """Minus the distance jumped. It needs no state, as the items of a group share their end."""

    feature: int

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        jumped = distance(search.batch, search.forest.items[edge.left].end, edge.start)
        return charge(search, self.feature, -jumped)


class LexicalisedReordering(NamedTuple):
    """The orientation between two phrases, as each of them predicts it (Koehn et al. 2005).

    Its state is the last phrase's start, and its row of forward orientations.
    """

    feature: int
    column: int

    @staticmethod
    def of(layout: Layout) -> "LexicalisedReordering":
        feature = layout.features(*REORDERING_FEATURES)
        return LexicalisedReordering(feature, layout.state(NONE, NONE))

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        previous, rule = search.forest.states[edge.left], rule_of(search, edge.option)
        if edge.start == search.forest.items[edge.left].end:
            orientation = MONOTONE
        else:
            orientation = SWAP if edge.end == previous[self.column] else JUMP
        logprobs, feature = search.table.orientations, self.feature + orientation
        total = charge(search, feature, logprobs[rule.backward, orientation])
        if edge.left != START:
            forward = logprobs[previous[self.column + 1], orientation]
            total += charge(search, feature + _FORWARD, forward)
        state[self.column], state[self.column + 1] = edge.start, rule.forward
        return total

    def best_scores(self, table: RuleTable, weights: Floats) -> Floats:
        """The best weighted score that each rule can get from this model."""
        backward, forward = (
            reduce(np.maximum, map(np.multiply, table.orientations.T, weights[first:]))
            for first in (self.feature, self.feature + _FORWARD)
        )
        return np.asarray(backward[table.rules["backward"]] + forward[table.rules["forward"]])
