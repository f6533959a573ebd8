"""The probability of a merge's order, straight or inverted, under a MaxEnt model."""

import math
from typing import NamedTuple

from motet_models.arrays.compiled import inline
from motet_models.arrays.types import Floats, Ints
from motet_models.arrays.vocabulary import BEGIN, UNKNOWN
from motet_models.reorder.boundary import FIRST, LAST, LEFT, RIGHT
from motet_models.rules.table import FIRST_EXTRACTED_RULE, INVERTED_RULE
from motet_models.search.forest import START, Edge
from motet_models.search.scoring import Search, charge, rule_of, slot_tail

ORDER_FEATURES = ("order", "inversions")
ORDER_START_STATE = (BEGIN, BEGIN)


class MergeOrder(NamedTuple):
    """Scores a merge's order. Its state is an item's first and last target word."""

    bias: float
    source_odds: Floats
    """By (a span's last position, its width less one, LEFT or RIGHT)."""
    target_odds: Floats
    feature: int
    column: int

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        rule, first, last = rule_of(search, edge.option), self.column + FIRST, self.column + LAST
        left, right = search.forest.states[edge.left], search.forest.states[edge.right]
        symbols = search.table.symbols[rule.first_symbol : rule.last_symbol]
        for column, place in ((first, 0), (last, len(symbols) - 1)):
            symbol = symbols[place].word if len(symbols) else UNKNOWN
            tail = search.forest.states[slot_tail(edge, symbol)]
            state[column] = symbol if symbol >= 0 else tail[column]
        number = search.ranking.options[edge.option].rule
        if edge.left == START or number >= FIRST_EXTRACTED_RULE:
            return 0.0

        is_inverted = number == INVERTED_RULE
        middle, widest = search.forest.items[edge.left].end, self.source_odds.shape[1]
        odds = self.bias + self.source_odds[middle - 1, min(middle - edge.start, widest) - 1, LEFT]
        odds += self.source_odds[edge.end - 1, min(edge.end - middle, widest) - 1, RIGHT]
        by_word = self.target_odds
        odds += by_word[left[first], LEFT, FIRST] + by_word[left[last], LEFT, LAST]
        odds += by_word[right[first], RIGHT, FIRST]
        odds += by_word[right[last], RIGHT, LAST]
        order = charge(search, self.feature, log_sigmoid(odds if is_inverted else -odds))
        return order + charge(search, self.feature + 1, is_inverted)


@inline
def log_sigmoid(odds: float) -> float:
    return min(odds, 0.0) - math.log1p(math.exp(-abs(odds)))
