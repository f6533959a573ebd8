"""Makes a sentence's rules: target treelets, with slots wherever their dependents can go."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.bits import bit_count, lowest_bit
from motet_models.arrays.compiled import inline, routine
from motet_models.arrays.types import Ints, Record, Records, record_type
from motet_models.rules.dependency import TOP
from motet_models.rules.ranking import OPTION, Ranking
from motet_models.rules.ruleset import FIRST_SLOT, SECOND_SLOT
from motet_models.rules.table import (
    COPY_NODE,
    COPY_RULE,
    FIRST_EXTRACTED_RULE,
    GLUE_NODE,
    RuleTable,
)
from motet_models.search.cubes import Beam
from motet_models.search.forest import NONE, Edge
from motet_models.search.scoring import Scorers, Search
from motet_models.syntax.treelets import REACH, holds
from motet_shared.nbest import UNLINKED

AFTER_NODE, BEFORE_NODE, _FIRST_FREE_NODE = range(GLUE_NODE + 1, GLUE_NODE + 4)
"""The straight merge attaches a dependent after its head, and the inverted one before it."""
_USED = record_type(rules=np.int64, nodes=np.int64, limit=np.int64)


class Insertions(NamedTuple):
    """The model's treelets, and room for the rules that are made of them."""

    treelets: RuleTable
    ranked_treelets: Ranking
    heads: NDArray[np.int8]
    """For each of the treelets' target words, the place of its head, or TOP."""
    table: RuleTable
    """Links count from the start of the sentence. A node holds one match's rules."""
    ranking: Ranking
    placements: Records
    used: Records

    @staticmethod
    def sized(
        treelets: RuleTable,
        ranked: Ranking,
        heads: NDArray[np.int8],
        placements: Records,
        longest_target: int,
    ) -> "Insertions":
        size, built_in = len(placements), FIRST_EXTRACTED_RULE
        symbols = treelets.rules[built_in - 1]["last_symbol"]
        symbol_room = size * (longest_target + 2)
        table = treelets._replace(
            rules=_with_room(treelets.rules[:built_in], size),
            features=_with_room(treelets.features[:built_in], size),
            pattern_of=_with_room(treelets.pattern_of[:built_in], size),
            symbols=_with_room(treelets.symbols[:symbols], symbol_room),
            links=_with_room(treelets.links[:symbols], symbol_room),
            copies=_with_room(treelets.copies[:symbols], symbol_room),
        )
        options = np.zeros(built_in, OPTION)
        options["rule"] = range(built_in)
        options[COPY_RULE] = ranked.options[ranked.offsets[COPY_NODE]]
        offsets = np.array([0, *range(built_in + 1)], np.int32)
        ranking = Ranking(_with_room(options, size), _with_room(offsets, size))
        return Insertions(treelets, ranked, heads, table, ranking, placements, np.zeros(1, _USED))


def _with_room(rows: Records, more: int) -> Records:
    extended = np.empty((len(rows) + more, *rows.shape[1:]), rows.dtype)
    extended[: len(rows)] = rows
    return extended


class _Slot(NamedTuple):
    """Places count among a treelet's target words."""

    head: int
    gap: int
    """The word that it comes before."""
    position: int
    """Among its head's dependents, or 0 if it cannot go there."""


@inline
def forget_rules(made: Insertions) -> None:
    made.used[0].rules, made.used[0].nodes = FIRST_EXTRACTED_RULE, _FIRST_FREE_NODE


@inline
def allow_rules(made: Insertions, count: int) -> None:
    made.used[0].limit = made.used[0].rules + count


@routine
def make_rules(
    made: Insertions,
    search: Search,
    scorers: Scorers,
    beam: Beam,
    source_heads: Ints,
    match: Record,
    tails: tuple[int, int],
    floor: float,
) -> int:
    """A new node with the match's rules that are estimated above `floor`, best first, or NONE.

    `tails` are the best items for its slots.
    """
    used, (options, offsets) = made.used[0], made.ranked_treelets
    first_rule = used.rules
    for option in options[offsets[match.node] : offsets[match.node + 1]]:
        if option.estimate < floor:
            break
        treelet = made.treelets.rules[option.rule]
        heads = made.heads[treelet.first_symbol : treelet.last_symbol]
        if len(heads) == 0:
            continue
        one = _head_for(made, source_heads, match, treelet, match.first + 0)
        other = _head_for(made, source_heads, match, treelet, match.second + 0)
        for gap in _gaps_for(source_heads, match, match.first, len(heads)):
            first = _Slot(one, gap, _position(heads, one, gap))
            for other_gap in _gaps_for(source_heads, match, match.second, len(heads)):
                second = _Slot(other, other_gap, _position(heads, other, other_gap))
                for is_swapped in range(2):
                    if used.rules == used.limit or not _can_order(first, second, is_swapped):
                        continue
                    _write_rule(made, search, match, treelet, first, second, is_swapped)
                    new = made.ranking.options[used.rules]
                    new.rule, new.score, new.estimate = used.rules, option.score, option.estimate
                    edge = Edge(used.rules, tails[0], tails[1], search.start, search.start, False)
                    new.outlook = scorers.cheap.score(search, edge, beam.states[beam.pop_limit])
                    if new.estimate + new.outlook >= floor:
                        floor = max(floor, new.estimate + new.outlook - beam.threshold)
                        _keep_rule(made, option.rule, first_rule)
    if used.rules == first_rule:
        return NONE
    used.nodes += 1
    made.ranking.offsets[used.nodes] = used.rules
    return int(used.nodes - 1)


@routine
def _head_for(
    made: Insertions, source_heads: Ints, match: Record, treelet: Record, dependent: int
) -> int:
    """The last word linked to a dependent's head, or to that one's head, or else the top."""
    if dependent == NONE:
        return NONE
    token = source_heads[dependent]
    while holds(match.top, match.words, token) and not (token == match.top and match.tops == 1):
        link = bit_count(match.words & ((1 << (token - match.top + REACH)) - 1))
        for symbol in range(treelet.last_symbol - 1, treelet.first_symbol - 1, -1):
            if made.treelets.links[symbol] == link:
                return int(symbol - treelet.first_symbol)
        token = source_heads[token]
    return _top_of(made.heads[treelet.first_symbol : treelet.last_symbol])


@inline
def _top_of(heads: NDArray[np.int8]) -> int:
    """The last word without a head."""
    place = len(heads) - 1
    while heads[place] != TOP:
        place -= 1
    return place


@inline
def _gaps_for(source_heads: Ints, match: Record, dependent: int, length: int) -> range:
    """A single top's dependents take inner gaps only, since merges attach them outside."""
    if dependent == NONE:
        return range(NONE, NONE + 1)
    is_outer = match.tops == 1 and source_heads[dependent] == match.top
    return range(0 + is_outer, length + 1 - is_outer)


@routine
def _position(heads: NDArray[np.int8], head: int, gap: int) -> int:
    """The position of a new dependent in a gap, or 0 if its arc would cross another."""
    if head == NONE or _branch(heads, head, gap - 1) == _branch(heads, head, gap):
        return 0
    rank = 1
    for place in range(min(gap, head), max(gap, head)):
        rank += heads[place] == head
    return rank if gap > head else -rank


@inline
def _branch(heads: NDArray[np.int8], head: int, place: int) -> int:
    """The head itself, or its dependent above a place, or TOP if it does not govern the place."""
    while 0 <= place < len(heads) and place != head and heads[place] != head:
        place = heads[place]
    return place if place < len(heads) else TOP


@inline
def _can_order(first: _Slot, second: _Slot, is_swapped: int) -> bool:
    """Whether the slots can come in this order with no crossing arcs."""
    if second.gap == NONE:
        return not is_swapped and (first.gap == NONE or first.position != 0)
    left, right = (second, first) if is_swapped else (first, second)
    if left.position == 0 or right.position == 0 or left.gap > right.gap:
        return False
    if left.gap < right.gap:
        return True
    is_one_side = (left.position > 0) == (right.position > 0)
    return left.head >= right.head if is_one_side else left.position > 0


@inline
def _write_rule(
    made: Insertions,
    search: Search,
    match: Record,
    treelet: Record,
    first: _Slot,
    second: _Slot,
    is_swapped: int,
) -> None:
    """Writes the next rule's symbols and placement."""
    table, number = made.table, made.used[0].rules
    length = treelet.last_symbol - treelet.first_symbol
    rule, cell = table.rules[number], table.rules[number - 1].last_symbol + 0
    rule.first_symbol, rule.has_slots = cell, first.gap != NONE
    for place in range(length + 1):
        for turn in range(2):
            is_first = turn == is_swapped
            if place == (first.gap if is_first else second.gap):
                table.symbols[cell].word = FIRST_SLOT if is_first else SECOND_SLOT
                table.links[cell], table.copies[cell], cell = UNLINKED, False, cell + 1
        if place < length:
            symbol = treelet.first_symbol + place
            table.symbols[cell].word = made.treelets.symbols[symbol].word
            table.links[cell] = _link_of(match, made.treelets.links[symbol], search.start)
            table.copies[cell], cell = made.treelets.copies[symbol], cell + 1
    rule.last_symbol = cell
    _place(made, match, treelet, first, second, is_swapped)


@inline
def _link_of(match: Record, link: int, start: int) -> int:
    words = match.words
    for _ in range(link):
        words &= words - 1
    return UNLINKED if link == UNLINKED else match.top - REACH + lowest_bit(words) - start


@inline
def _place(
    made: Insertions, match: Record, treelet: Record, first: _Slot, second: _Slot, is_swapped: int
) -> None:
    own, heads = made.placements[made.used[0].rules], made.heads
    heads = heads[treelet.first_symbol : treelet.last_symbol]
    symbols, top = made.treelets.symbols[treelet.first_symbol : treelet.last_symbol], _top_of(heads)
    own.token, own.word = match.top, symbols[top].word
    own.before = own.after = 0
    for place in range(len(heads)):
        own.before += heads[place] == top and place < top
        own.after += heads[place] == top and place > top
    for slot in (first, second):
        own.before += slot.head == top and slot.position < 0
        own.after += slot.head == top and slot.position > 0
    own.first_head = symbols[max(first.head, 0)].word
    own.second_head = symbols[max(second.head, 0)].word
    own.first_position, own.second_position = first.position, second.position
    if first.head == second.head and first.position * second.position > 0:
        # The nearer slot moves the other one place out.
        step = 1 if first.position > 0 else -1
        is_first_nearer = (step > 0) != (is_swapped == 1)
        own.first_position += 0 if is_first_nearer else step
        own.second_position += step if is_first_nearer else 0


@inline
def _keep_rule(made: Insertions, treelet: int, first_rule: int) -> None:
    """Gives the rule last written its features, and sorts it in among its node's."""
    options, number = made.ranking.options, made.used[0].rules
    for feature in range(made.table.features.shape[1]):
        made.table.features[number, feature] = made.treelets.features[treelet, feature]
    if len(made.treelets.pattern_of):
        made.table.pattern_of[number] = made.treelets.pattern_of[treelet]
    new = options[number]
    score, estimate, outlook, place = new.score, new.estimate, new.outlook, number
    while place > first_rule and (
        options[place - 1].estimate + options[place - 1].outlook < estimate + outlook
    ):
        options[place] = options[place - 1]
        place -= 1
    new = options[place]
    new.rule, new.score, new.estimate, new.outlook = number, score, estimate, outlook
    made.used[0].rules += 1
