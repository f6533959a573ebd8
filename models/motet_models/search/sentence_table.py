"""A rule table for one sentence: the model's rules that can match it, and its own options.

Search runs on it as on any table, so it pays nothing for memories when there is none.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.bits import pack
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import MISSING, Table, lookup, new_table, set_default
from motet_models.arrays.types import Doubles, Flags, Floats, Ints, Longs, Records
from motet_models.arrays.vocabulary import UNKNOWN
from motet_models.lm.model import NgramModel
from motet_models.memory.pieces import score_texts
from motet_models.rules.ranking import Ranking
from motet_models.rules.ruleset import FIRST_SLOT, SECOND_SLOT
from motet_models.rules.table import (
    FIRST_EXTRACTED_RULE,
    GLUE_NODE,
    ROOT,
    RuleTable,
    _score_without_context,
    child,
    feature_count,
    feature_of,
)
from motet_models.search.lookup import has_options


class Additions(NamedTuple):
    """A sentence and its `MemoryHints`, in a system's word ids and on the scale of its scores."""

    source: Ints
    tokens: Ints
    is_placeholder: Flags
    relevances: Floats
    options: Ints
    links: NDArray[np.int16]
    bonuses: Floats
    piece_weights: Doubles
    merges: bool
    """Whether an option that the table has already adds its bonus to that rule, and no rule."""


class TypicalRule(NamedTuple):
    """A new rule is scored as the table's typical one would be, if it had so many words."""

    features: Floats
    """With no words."""
    words_feature: int
    base_score: float
    word_weight: float
    rest_weight: float
    """What the costly scorers tend to give for each nat of the language model's."""
    outlook: float
    backward: int
    forward: int
    known_words: int
    """The size of the target vocabulary. A later id is an unknown word to the language model."""


class SentenceRules(NamedTuple):
    """The first fields of a RuleTable."""

    trie: Table
    rules: Records
    symbols: Records
    links: NDArray[np.int16]
    copies: Flags
    features: Floats


@kernel
def sentence_table(
    table: RuleTable, ranking: Ranking, lm: NgramModel, typical: TypicalRule, added: Additions
) -> tuple[SentenceRules, Ranking]:
    arcs = _matching_arcs(table, added.source)
    trie = new_table(len(arcs) + len(added.options) * table.longest_source)
    origins = _renumber(arcs, trie)
    own, options, firsts = _copy_rules(table, ranking, origins, trie, added)
    count, node_count = firsts[-1], len(origins)
    is_ranked = np.ones(len(options), np.bool_)
    for rule in range(FIRST_EXTRACTED_RULE):
        is_ranked[rule] = options[rule].score > -np.inf

    copied, links = count, 0
    for number, (start, end, low, high) in enumerate(added.options):
        target, links = added.tokens[low:high], links + high - low
        if end - start > table.longest_source:
            continue
        node = ROOT
        for word in added.source[start:end]:
            node = set_default(trie, pack(node, word), node_count)
            node_count += node == node_count
        known = MISSING
        if added.merges and node < len(origins):
            for rule in range(firsts[node], firsts[node + 1]):
                known = rule if _has_target(own, rule, target) else known
        if known != MISSING:
            options[known].score += max(added.bonuses[number, 0], 0)
            options[known].estimate += max(added.bonuses[number, 0], 0)
        else:
            own_links = added.links[links - len(target) : links]
            _add_rule(own, count, node, target, own_links, added.is_placeholder[low:high], typical)
            options[count].score = typical.base_score + typical.word_weight * len(target)
            options[count].score += added.bonuses[number, 1]
            count += 1

    texts = _target_sides(own, count)
    _score_new_rules(own, options, copied, count, lm, typical)
    gains = score_texts(added.tokens, added.relevances, texts, added.piece_weights)
    for rule in range(count):
        options[rule].rule = rule
        options[rule].score += gains[rule]
        options[rule].estimate += gains[rule]
    return own, _ranked(own.rules, options[:count], is_ranked, node_count)


@kernel
def _matching_arcs(table: RuleTable, source: Ints) -> list[tuple[int, int, int]]:
    """Each (node, symbol, child) on the way to a rule that may match, parents first."""
    arcs = []
    pending = [(ROOT, 0, len(source))]  # a node, and the positions at which its next word may be
    while len(pending):
        node, first, last = pending.pop()
        if first >= len(source):
            continue
        for place in range(first, last):
            word = source[place] + 0
            reached = child(table, node, word)
            if word != UNKNOWN and reached != MISSING:
                arcs.append((node, word, reached))
                pending.append((reached, place + 1, place + 2))
        for slot in range(SECOND_SLOT, FIRST_SLOT + 1):
            reached = child(table, node, slot)
            if reached != MISSING:
                arcs.append((node, slot, reached))
                pending.append((reached, first + 1, len(source)))
    return arcs


@kernel
def _renumber(arcs: list[tuple[int, int, int]], trie: Table) -> Longs:
    """Fills a trie with the arcs, and returns what each of its nodes was."""
    origins, count = np.arange(len(arcs) + GLUE_NODE + 1), GLUE_NODE + 1
    numbers = new_table(len(origins))
    set_default(numbers, ROOT, ROOT)
    for node, symbol, reached in arcs:
        if set_default(numbers, reached, count) == count:
            set_default(trie, pack(lookup(numbers, node), symbol), count)
            origins[count], count = reached, count + 1
    return origins[:count]


@kernel
def _copy_rules(
    table: RuleTable, ranking: Ranking, origins: Longs, trie: Table, added: Additions
) -> tuple[SentenceRules, Records, Longs]:
    """The nodes' rules with room for more, an option for each, and each node's first rule.

    The built-in rules keep their numbers. One that no node has gets a score of minus infinity.
    """
    rule_count = FIRST_EXTRACTED_RULE + len(added.options)
    symbol_count = table.rules[FIRST_EXTRACTED_RULE - 1].last_symbol + len(added.links)
    for origin in origins:
        for option in _options_of(ranking, origin):
            rule = table.rules[ranking.options[option].rule]
            rule_count += 1
            symbol_count += rule.last_symbol - rule.first_symbol
    own = SentenceRules(
        trie,
        np.zeros(rule_count, table.rules.dtype),
        np.zeros(symbol_count, table.symbols.dtype),
        np.zeros(symbol_count, np.int16),
        np.zeros(symbol_count, np.bool_),
        np.empty((rule_count, feature_count(table)), np.float32),
    )
    options, firsts = (
        np.zeros(rule_count, ranking.options.dtype),
        np.empty(len(origins) + 1, np.int64),
    )
    for number in range(FIRST_EXTRACTED_RULE):
        _copy_rule(table, number, own, number)
        options[number].score = -np.inf
    count = FIRST_EXTRACTED_RULE
    for node, origin in enumerate(origins):
        firsts[node] = count
        for option in _options_of(ranking, origin):
            number = ranking.options[option].rule + 0
            if number >= FIRST_EXTRACTED_RULE:
                _copy_rule(table, number, own, count)
                number, count = count, count + 1
            options[number], own.rules[number].node = ranking.options[option], node
    firsts[-1] = count
    return own, options, firsts


@inline
def _options_of(ranking: Ranking, node: int) -> range:
    if has_options(ranking, node):
        return range(np.int64(ranking.offsets[node]), np.int64(ranking.offsets[node + 1]))
    return range(0)


@inline
def _copy_rule(table: RuleTable, origin: int, own: SentenceRules, number: int) -> None:
    rule, place = table.rules[origin], own.rules[number - 1].last_symbol if number else 0
    own.rules[number] = rule
    own.rules[number].first_symbol = place
    for symbol in range(rule.first_symbol, rule.last_symbol):
        own.symbols[place], own.links[place] = table.symbols[symbol], table.links[symbol]
        own.copies[place] = table.copies[symbol]
        place += 1
    own.rules[number].last_symbol = place
    for feature in range(feature_count(table)):
        own.features[number, feature] = feature_of(table, origin, feature)


@inline
def _has_target(own: SentenceRules, number: int, target: Ints) -> bool:
    rule = own.rules[number]
    if rule.last_symbol - rule.first_symbol != len(target):
        return False
    place = 0
    while place < len(target) and own.symbols[rule.first_symbol + place].word == target[place]:
        place += 1
    return place == len(target)


@inline
def _add_rule(
    own: SentenceRules,
    number: int,
    node: int,
    target: Ints,
    links: NDArray[np.int16],
    copies: Flags,
    typical: TypicalRule,
) -> None:
    rule, first = own.rules[number], own.rules[number - 1].last_symbol
    rule.first_symbol, rule.last_symbol, rule.node = first, first + len(target), node
    rule.backward, rule.forward = typical.backward, typical.forward
    for place, word in enumerate(target):
        own.symbols[first + place].word = word
        own.links[first + place], own.copies[first + place] = links[place], copies[place]
    for feature, value in enumerate(typical.features):
        own.features[number, feature] = value
    own.features[number, typical.words_feature] = len(target)


@kernel
def _target_sides(own: SentenceRules, count: int) -> Ragged:
    words, offsets = np.empty(len(own.symbols), np.int32), np.zeros(count + 1, np.int64)
    for place in range(len(words)):
        words[place] = own.symbols[place].word
    for rule in range(count):
        offsets[rule + 1] = own.rules[rule].last_symbol
    return Ragged(words, offsets)


@kernel
def _score_new_rules(
    own: SentenceRules,
    options: Records,
    first: int,
    last: int,
    lm: NgramModel,
    typical: TypicalRule,
) -> None:
    start, seen = own.rules[first - 1].last_symbol, own.symbols.copy()
    for symbol in seen[start:]:
        symbol.word = symbol.word if symbol.word < typical.known_words else UNKNOWN
    _score_without_context(lm, own.rules[first:last], seen)
    for place in range(start, len(seen)):
        own.symbols[place].rest = seen[place].rest
    for rule in range(first, last):
        option = options[rule]
        option.estimate = option.score + typical.rest_weight * own.rules[rule].lm_score
        option.outlook = typical.outlook


@kernel
def _ranked(rules: Records, options: Records, is_ranked: Flags, node_count: int) -> Ranking:
    """The options by node, best first. They are nearly in order, which suits insertion."""
    offsets = np.zeros(node_count + 1, np.int32)
    for rule in range(len(options)):
        offsets[rules[rule].node + 1 if is_ranked[rule] else 0] += is_ranked[rule]
    for node in range(node_count):
        offsets[node + 1] += offsets[node]
    ranked, ends = np.empty(offsets[-1], options.dtype), offsets.copy()
    for rule, option in enumerate(options):
        if is_ranked[rule]:
            node, worth = rules[rule].node, option.estimate + option.outlook
            place = ends[node]
            while place > offsets[node] and (
                ranked[place - 1].estimate + ranked[place - 1].outlook < worth
            ):
                ranked[place] = ranked[place - 1]
                place -= 1
            ranked[place] = option
            ends[node] += 1
    return Ranking(ranked, offsets)
