"""Scores where the treelet decoder puts each dependent."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, routine
from motet_models.arrays.types import Floats, Ints, Records, record_type
from motet_models.arrays.vocabulary import UNKNOWN
from motet_models.reorder.head_relative import (
    DEPENDENT,
    FARTHEST,
    FIRST_AFTER,
    FIRST_BEFORE,
    HEAD,
    SIDE,
)
from motet_models.rules.table import FIRST_EXTRACTED_RULE, INVERTED_RULE, STRAIGHT_RULE
from motet_models.search.forest import START, Edge
from motet_models.search.scorers.order import log_sigmoid
from motet_models.search.scoring import Search, charge, rule_of, slot_tail
from motet_shared.nbest import UNLINKED

POSITION_FEATURES = ("side", "position")
POSITION_START_STATE = (0, UNKNOWN, 0, 0)
JUMP_FEATURES = ("inversions", "inversion-distance")
JUMP_START_STATE = (UNLINKED, UNLINKED)

PLACEMENT = record_type(
    token=np.int32,  # the source's top
    word=np.int32,  # the target's top
    before=np.int32,  # how many dependents that has on each side
    after=np.int32,
    first_head=np.int32,  # the word that each slot depends on
    second_head=np.int32,
    first_position=np.int32,
    second_position=np.int32,
)


class HeadRelativeOrder(NamedTuple):
    """The order model. Its state is the first four fields of a placement."""

    source_odds: Floats
    target_odds: Floats
    placements: Records
    """One for each rule of the sentence."""
    feature: int
    column: int

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        rule, total = search.ranking.options[edge.option].rule, 0.0
        token, word, before, after = edge.start + 0, UNKNOWN + 0, 0, 0
        if rule in (STRAIGHT_RULE, INVERTED_RULE):
            head = search.forest.states[edge.left, self.column :]
            token, word, before, after = head[0] + 0, head[1] + 0, head[2] + 0, head[3] + 0
            before += rule == INVERTED_RULE
            after += rule == STRAIGHT_RULE
            position = after if rule == STRAIGHT_RULE else -before
            total = _score_position(self, search, edge.right, word, position)
        elif rule >= FIRST_EXTRACTED_RULE:
            own = self.placements[rule]
            token, word, before, after = own.token + 0, own.word + 0, own.before + 0, own.after + 0
            total = _score_position(self, search, edge.left, own.first_head, own.first_position)
            total += _score_position(self, search, edge.right, own.second_head, own.second_position)
        state[self.column], state[self.column + 1] = token, word
        state[self.column + 2] = min(before, FARTHEST - 1)
        state[self.column + 3] = min(after, FARTHEST - 1)
        return total


@inline
def _score_position(
    order: HeadRelativeOrder, search: Search, item: int, head: int, position: int
) -> float:
    state = search.forest.states[item, order.column :]
    if item == START:
        return 0.0
    source, target = order.source_odds[state[0]], order.target_odds
    side, place = _logprobs(source, target[DEPENDENT, state[1]], target[HEAD, head], position + 0)
    return charge(search, order.feature, side) + charge(search, order.feature + 1, place)


@routine
def _logprobs(
    source: Floats, dependent: Floats, head: Floats, position: int
) -> tuple[float, float]:
    """Those of a position's side, and of its place on that side."""
    odds = source[SIDE] + dependent[SIDE] + head[SIDE]
    side, place = log_sigmoid(odds if position > 0 else -odds), 0.0
    for passed in range(min(abs(position), FARTHEST - 1)):
        decision = (FIRST_AFTER if position > 0 else FIRST_BEFORE) + passed
        odds = source[decision] + dependent[decision] + head[decision]
        place += log_sigmoid(odds if abs(position) > passed + 1 else -odds)
    return side, place


class BackwardJumps(NamedTuple):
    """Counts and measures the steps back in the source at the edges of slots.

    Its state is the source tokens of an item's first and last linked word.
    """

    feature: int
    column: int

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        rule, first, last = rule_of(search, edge.option), UNLINKED, UNLINKED
        count, distance, follows_slot = 0, 0, False
        for symbol in range(rule.first_symbol, rule.last_symbol):
            word, link = search.table.symbols[symbol].word, search.table.links[symbol]
            opening = closing = UNLINKED if link == UNLINKED else edge.start + link
            if word < 0:
                tail = search.forest.states[slot_tail(edge, word)]
                opening, closing = tail[self.column], tail[self.column + 1]
            if opening == UNLINKED:
                continue
            if opening < last and (word < 0 or follows_slot):
                count, distance = count + 1, distance + last - opening
            first, last, follows_slot = opening if first == UNLINKED else first, closing, word < 0
        state[self.column], state[self.column + 1] = first, last
        return charge(search, self.feature, count) + charge(search, self.feature + 1, distance)
