"""The target-side dependency structure that each rule carries (Shen et al. 2008)."""

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import MISSING, lookup, new_table, set_default
from motet_models.arrays.types import Longs, Records, frozen
from motet_models.rules.ruleset import FIRST_SLOT
from motet_models.rules.table import RuleTable
from motet_models.syntax.trees import Trees, describe_spans

TOP, UNATTACHED = -1, -2
"""A symbol that heads its rule, and one whose head lies outside the rule."""


def rule_structures(table: RuleTable, trees: Trees, spans: Longs) -> NDArray[np.int8]:
    """For each target symbol, the place of its head in its rule, or TOP, or LOOSE.

    `spans` has an example of each rule, as `Extraction.target_spans` does, or empty spans.
    """
    tops, has_words = np.zeros(spans.shape[:2], np.int64), spans[..., 0] < spans[..., 1]
    tops[has_words] = describe_spans(trees, spans[has_words, 0], spans[has_words, 1]).heads
    return _structures(table.rules, table.symbols, trees, frozen(spans), tops)


@kernel
def _structures(
    rules: Records, symbols: Records, trees: Trees, spans: Longs, tops: Longs
) -> NDArray[np.int8]:
    heads = np.empty(len(symbols), np.int8)
    for index, rule in enumerate(rules):
        own, (start, end) = heads[rule.first_symbol : rule.last_symbol], spans[index, 0]
        for place in range(len(own)):
            own[place] = TOP if start == end and place == len(own) - 1 else UNATTACHED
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
        own[places[tops[index, 0] - start]] = TOP
    return heads


@kernel
def find_phrases(rules: Records, symbols: Records, text: Ragged) -> Longs:
    """Where each rule's target first occurs in the text, as `rule_structures` takes examples."""
    keys, places, longest = np.zeros(len(rules), np.int64), new_table(len(rules)), 0
    firsts = np.full(len(rules), MISSING)
    for index, rule in enumerate(rules):
        for symbol in symbols[rule.first_symbol : rule.last_symbol]:
            keys[index] = extend_hash(keys[index], symbol.word)
        set_default(places, keys[index], index)
        longest = max(longest, rule.last_symbol - rule.first_symbol)
    for sentence in range(len(text.offsets) - 1):
        for start in range(text.offsets[sentence], text.offsets[sentence + 1]):
            key = 0
            for word in text.values[start : min(start + longest, text.offsets[sentence + 1])]:
                key = extend_hash(key, word)
                index = lookup(places, key)
                if index != MISSING and firsts[index] == MISSING:
                    firsts[index] = start
    spans = np.zeros((len(rules), 3, 2), np.int64)
    for index, rule in enumerate(rules):
        start = firsts[lookup(places, keys[index])]
        if start != MISSING:
            spans[index, 0, 0] = start
            spans[index, 0, 1] = start + rule.last_symbol - rule.first_symbol
    return spans
