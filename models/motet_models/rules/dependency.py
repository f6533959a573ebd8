"""String-to-dependency rules (Shen, Xu and Weischedel 2008): each carries a target structure.

A structure is well formed if it is fixed, a head with some complete dependents, or floating, a run
of complete siblings whose head is still to come.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, span_of
from motet_models.arrays.table import MISSING, Table, lookup, new_table, set_default
from motet_models.arrays.types import Flags, Floats, Ints, Longs, Records
from motet_models.rules.ruleset import FIRST_SLOT
from motet_models.rules.scoring import numbered
from motet_models.rules.table import RuleTable, target_sides
from motet_models.syntax.trees import CROSSING, SIBLINGS, Trees, describe_spans

TOP, UNATTACHED, LEFT_FLOATING, RIGHT_FLOATING = range(-1, -5, -1)
"""A symbol whose head lies outside its rule: the head of a fixed structure, a further top of an
ill-formed one, or a sibling that lies to the left or the right of its head."""


class Structures(NamedTuple):
    heads: NDArray[np.int8]
    """For each target symbol, the place of its head in its rule, or one of the codes above."""
    ill_formed: Floats
    """For each rule, the share of its target's occurrences that are not well formed."""


def is_well_formed(trees: Trees, starts: Longs, ends: Longs) -> Flags:
    return np.not_equal(describe_spans(trees, starts, ends).shapes, CROSSING)


def head_final_structures(table: RuleTable) -> NDArray[np.int8]:
    """Heads for rules that no tree shows, such as a dictionary's: the last word is the head."""
    targets = target_sides(table)
    heads = (targets.lengths - 1).clip(max=np.iinfo(np.int8).max).repeat(targets.lengths)
    heads[targets.offsets[1:][targets.lengths > 0] - 1] = TOP
    return heads.astype(np.int8)


def rule_structures(
    table: RuleTable, text: Ragged, trees: Trees, examples: Longs | None = None
) -> Structures:
    """A phrase takes its target's commonest structure, and a rule with slots its example's."""
    spans = np.zeros((len(table.rules), 3, 2), np.int64)
    spans[:, 0], ill_formed = _commonest_occurrences(table, text, trees)
    if examples is not None:
        spans[table.rules["has_slots"]] = examples[table.rules["has_slots"]]
    has_words = spans[..., 0] < spans[..., 1]
    syntax = describe_spans(trees, spans[has_words, 0], spans[has_words, 1])
    tops, shapes = np.zeros((2, *has_words.shape), np.int32)
    tops[has_words], shapes[has_words] = syntax.heads, syntax.shapes
    ill_formed[table.rules["has_slots"]] = (shapes[:, 0] == CROSSING)[table.rules["has_slots"]]
    heads = head_final_structures(table)
    _fill_heads(table.rules, table.symbols, trees, spans, tops, shapes[:, 0] == SIBLINGS, heads)
    return Structures(heads, ill_formed)


def _commonest_occurrences(table: RuleTable, text: Ragged, trees: Trees) -> tuple[Longs, Floats]:
    """For each rule, a span with its target's commonest structure, and its share of ill-formed.

    A well-formed structure is preferred. A target that is not in the text has an empty span.
    """
    strings, first_rules = _index_targets(table.rules, table.symbols)
    longest = int(target_sides(table).lengths.max())
    arguments = strings, longest, text, trees.heads
    found = np.empty((4, _find_targets(*arguments, np.empty((4, 0), np.int64))), np.int64)
    _find_targets(*arguments, found)
    rules, starts, ends, keys = found
    syntax = describe_spans(trees, starts, ends)
    well_formed, are_floating = syntax.shapes != CROSSING, syntax.shapes == SIBLINGS
    # The arcs inside a span say neither whether it is well formed, nor to which side it floats.
    float_left = are_floating & (trees.heads[syntax.heads] >= ends)
    structures = numbered(keys << 2 | well_formed + 2 * float_left)
    merits = np.bincount(structures)[structures] + (well_formed << 30)
    best = np.full(len(first_rules), MISSING)
    np.maximum.at(best, rules, merits << 32 | np.arange(len(keys)))
    spans = np.zeros((len(best), 2), np.int64)
    spans[best != MISSING] = found[1:3, best[best != MISSING] & 0xFFFF_FFFF].T
    counts = np.bincount(rules, minlength=len(best))
    shares = np.bincount(rules, ~well_formed, len(best)) / np.maximum(counts, 1)
    return spans[first_rules], shares[first_rules].astype(np.float32)


@kernel
def _index_targets(rules: Records, symbols: Records) -> tuple[Table, Ints]:
    """From a target's hash to the first rule that has it, and that rule for each rule."""
    strings, first_rules = new_table(len(rules)), np.empty(len(rules), np.int32)
    for index, rule in enumerate(rules):
        key = 0
        for symbol in symbols[rule.first_symbol : rule.last_symbol]:
            key = extend_hash(key, symbol.word)
        first_rules[index] = set_default(strings, key, index)
    return strings, first_rules


@kernel
def _find_targets(strings: Table, longest: int, text: Ragged, heads: Ints, found: Longs) -> int:
    """Counts the occurrences. Given room, writes each one's rule, span and inner arcs' hash."""
    count = 0
    for sentence in range(len(text.offsets) - 1):
        first, last = span_of(text, sentence)
        for start in range(first, last):
            key = 0
            for end in range(start + 1, min(start + longest, last) + 1):
                key = extend_hash(key, text.values[end - 1])
                rule = lookup(strings, key)
                if rule != MISSING and count < found.shape[1]:
                    structure = key
                    for token in range(start, end):
                        head = heads[token] if start <= heads[token] < end else token
                        structure = extend_hash(structure, head - start)
                    found[0, count], found[1, count], found[2, count] = rule, start, end
                    found[3, count] = structure
                count += rule != MISSING
    return count


@kernel
def _fill_heads(
    rules: Records,
    symbols: Records,
    trees: Trees,
    spans: Longs,
    tops: Ints,
    are_floating: Flags,
    heads: NDArray[np.int8],
) -> None:
    """Reads each rule's structure off its example, if it has one."""
    for index, rule in enumerate(rules):
        own, (start, end) = heads[rule.first_symbol : rule.last_symbol], spans[index, 0]
        if start == end:
            continue
        # Which symbol covers each token of the example, and which token stands for each symbol.
        places, tokens = np.empty(end - start, np.int64), np.empty(len(own), np.int64)
        position = start
        for place in range(len(own)):
            word = symbols[rule.first_symbol + place].word
            hole = 1 if word == FIRST_SLOT else 2
            tokens[place] = position if word >= 0 else tops[index, hole]
            after = position + 1 if word >= 0 else spans[index, hole, 1]
            while position < after:
                places[position - start], position = place, position + 1
        for place, token in enumerate(tokens):
            head = trees.heads[token]
            if start <= head < end and places[head - start] != place:
                own[place] = places[head - start]
            elif are_floating[index]:
                own[place] = LEFT_FLOATING if head >= end else RIGHT_FLOATING
            else:
                own[place] = UNATTACHED
        if not are_floating[index]:
            own[places[tops[index, 0] - start]] = TOP
