"""The language model, for translations that grow to the right and for those built bottom-up."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline
from motet_models.arrays.prefetch import prefetch
from motet_models.arrays.types import Floats, Ints
from motet_models.arrays.vocabulary import END, RESERVED
from motet_models.lm.model import (
    EMPTY_CONTEXT,
    SENTENCE_START,
    NgramModel,
    advance,
    is_within,
    prefetch_arcs,
)
from motet_models.rules.table import COPY_RULE, RuleTable, scores_without_context
from motet_models.search.batch import is_lattice
from motet_models.search.forest import Edge
from motet_models.search.scoring import Layout, Search, charge, rule_of, slot_tail

LM_FEATURE = "lm"


class MappedModel(NamedTuple):
    """An n-gram model, and its symbol for each target word."""

    lm: NgramModel
    symbols: Ints


class LeftToRightLanguageModel(NamedTuple):
    lm: NgramModel
    symbols: Ints
    feature: int
    column: int
    is_main: bool
    """Whether this is the model whose scores the rule table holds."""

    @staticmethod
    def of(name: str, model: MappedModel, layout: Layout) -> "LeftToRightLanguageModel":
        columns = layout.features(name), layout.state(SENTENCE_START)
        return LeftToRightLanguageModel(*model, *columns, name == LM_FEATURE)

    def rest_costs(self, table: RuleTable) -> Floats:
        return scores_without_context(table, self.lm, self.symbols)

    def prepare(self, search: Search, edge: Edge) -> None:
        rule = rule_of(search, edge.option)
        if rule.first_symbol < rule.last_symbol:
            word = search.table.symbols[rule.first_symbol].word
            prefetch_arcs(self.lm, search.forest.states[edge.left, self.column], self.symbols[word])

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        total, context = 0.0, search.forest.states[edge.left, self.column] + 0
        if search.ranking.options[edge.option].rule == COPY_RULE:
            words, offsets = search.batch.copies_in_context
            place = search.batch.arcs[edge.option, 0] if is_lattice(search.batch) else edge.start
            for word in words[offsets[place] : offsets[place + 1]]:
                logprob, context = advance(self.lm, context, self.symbols[word])
                total += logprob
        else:
            rule = rule_of(search, edge.option)
            for index in range(rule.first_symbol, rule.last_symbol):
                symbol = search.table.symbols[index]
                logprob, context = advance(self.lm, context, self.symbols[symbol.word])
                total += logprob
                if self.is_main and is_within(self.lm, context, index + 1 - rule.first_symbol):
                    # What came before is forgotten, so the rest scores as it does alone.
                    total, context = total + symbol.rest, rule.lm_state
                    break
        if edge.final:
            total += advance(self.lm, context, END)[0]
        state[self.column] = context
        prefetch(self.lm.states, context)
        return charge(search, self.feature, total)


def context_gains(table: RuleTable, lm: NgramModel) -> Floats:
    """What each rule's first word tends to gain from context (Heafield et al. 2012).

    A back-off model's unigrams assume unseen contexts, so the word's frequency estimates better.
    """
    words = table.symbols["word"].clip(0)
    counts = np.bincount(words) + 1.0
    gains = np.log(counts / counts.sum()) - lm.states["logprob"][1 : len(counts) + 1]
    gains[: len(RESERVED)] = 0
    costs: Floats = gains.astype(np.float32)[words.take(table.rules["first_symbol"], mode="clip")]
    return costs


class _Fragment(NamedTuple):
    """Words scored without whatever will come before them (Heafield et al. 2011)."""

    logprob: float
    prefix: int
    """The state of its first words: as many as words before them could still affect."""
    is_closed: bool
    """Whether other words follow the prefix."""
    context: int


class BottomUpLanguageModel(NamedTuple):
    """Scores chart items. Its state is a fragment's prefix and `is_closed` bit, and context."""

    lm: NgramModel
    symbols: Ints
    feature: int
    column: int

    @staticmethod
    def of(name: str, model: MappedModel, layout: Layout) -> "BottomUpLanguageModel":
        column = layout.state(2 * EMPTY_CONTEXT + 1, SENTENCE_START)
        return BottomUpLanguageModel(*model, layout.features(name), column)

    def rest_costs(self, table: RuleTable) -> Floats:
        return scores_without_context(table, self.lm, self.symbols)

    def prepare(self, search: Search, edge: Edge) -> None:
        for tail in (edge.left, edge.right):
            prefetch(self.lm.states, search.forest.states[tail, self.column] >> 1)

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        fragment = _Fragment(0.0, EMPTY_CONTEXT, False, EMPTY_CONTEXT)
        if search.ranking.options[edge.option].rule == COPY_RULE:
            words, offsets = search.batch.copies_in_context
            for word in words[offsets[edge.start] : offsets[edge.end]]:
                fragment = _append_word(self.lm, fragment, self.symbols[word])
        else:
            rule = rule_of(search, edge.option)
            for symbol in search.table.symbols[rule.first_symbol : rule.last_symbol]:
                if symbol.word >= 0:
                    fragment = _append_word(self.lm, fragment, self.symbols[symbol.word])
                else:
                    tail = search.forest.states[slot_tail(edge, symbol.word)]
                    left, context = tail[self.column], tail[self.column + 1] + 0
                    inner = _Fragment(0.0, left >> 1, left & 1 == 1, context)
                    fragment = _join(self.lm, fragment, inner)
        if edge.final:
            fragment = _append_word(self.lm, fragment, END)
        state[self.column] = 2 * fragment.prefix + fragment.is_closed
        state[self.column + 1] = fragment.context
        prefetch(self.lm.states, fragment.context)
        return charge(search, self.feature, fragment.logprob)


@inline
def _append_word(lm: NgramModel, fragment: _Fragment, word: int) -> _Fragment:
    logprob, context = advance(lm, fragment.context, word)
    is_closed = fragment.is_closed or is_within(lm, context, lm.states[fragment.prefix].length)
    prefix = fragment.prefix if is_closed else context
    return _Fragment(fragment.logprob + logprob, prefix, is_closed, context)


@inline
def _join(lm: NgramModel, first: _Fragment, second: _Fragment) -> _Fragment:
    """Rescores the second fragment's prefix after the first."""
    if first.context == EMPTY_CONTEXT:
        return second
    length = lm.states[second.prefix].length
    for taken in range(1, length + 1):
        beginning = second.prefix
        for _ in range(length - taken):
            beginning = lm.states[beginning].prefix
        first = _append_word(lm, first, lm.states[beginning].word)
        logprob = first.logprob - lm.states[beginning].logprob
        if first.context == beginning:  # the first fragment is forgotten
            return _Fragment(logprob, first.prefix, True, second.context)
        first = _Fragment(logprob, first.prefix, first.is_closed, first.context)
    if not second.is_closed:
        return first
    # The word after the prefix matched no longer context, so it backs off from these too.
    logprob, context = first.logprob, first.context
    while not is_within(lm, context, length):
        logprob, context = logprob + lm.states[context].backoff, lm.states[context].suffix
    return _Fragment(logprob, first.prefix, True, second.context)
