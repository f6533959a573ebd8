"""The target's dependency language model, over the trees that rules carry."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.compiled import inline, routine
from motet_models.arrays.types import Floats, Ints, Record
from motet_models.arrays.vocabulary import UNKNOWN
from motet_models.lm.dependency import AFTER, BEFORE, DependencyModel, side_start
from motet_models.lm.model import EMPTY_CONTEXT, advance
from motet_models.rules.dependency import TOP, UNATTACHED
from motet_models.rules.table import FIRST_EXTRACTED_RULE, GLUE_RULE, RuleTable
from motet_models.search.forest import Edge
from motet_models.search.scoring import Layout, Search, charge, rule_of, slot_tail

DEPENDENCY_FEATURE = "dependency-lm"


class _Head(NamedTuple):
    word: int
    before: int
    """The model's state after its dependents on that side so far."""
    after: int


class DependencyLanguageModel(NamedTuple):
    """Scores attachments. Its state is an item's head. An unattached word is a unigram."""

    model: DependencyModel
    structures: NDArray[np.int8]
    feature: int
    column: int

    @staticmethod
    def of(
        model: DependencyModel, structures: NDArray[np.int8], layout: Layout
    ) -> "DependencyLanguageModel":
        column = layout.state(UNKNOWN, EMPTY_CONTEXT, EMPTY_CONTEXT)
        feature = layout.features(DEPENDENCY_FEATURE)
        return DependencyLanguageModel(model, structures, feature, column)

    def rest_costs(self, table: RuleTable) -> Floats:
        words = table.symbols["word"]
        logprobs = self.model.lm.states["logprob"][words + 1] * (words >= 0)
        totals = np.append(0, np.cumsum(logprobs, dtype=float))
        return np.float32(totals[table.rules["last_symbol"]] - totals[table.rules["first_symbol"]])  # type: ignore[return-value]

    def prepare(self, search: Search, edge: Edge) -> None:
        pass

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        number, rule = search.ranking.options[edge.option].rule, rule_of(search, edge.option)
        if number == GLUE_RULE:
            total, top = 0.0, _Head(UNKNOWN, EMPTY_CONTEXT, EMPTY_CONTEXT)
        elif rule.has_slots and number < FIRST_EXTRACTED_RULE:
            first = _head_of(self, search, edge, rule.first_symbol)
            second = _head_of(self, search, edge, rule.first_symbol + 1)
            total, top = _merge(self.model, first, second)
        else:
            total, top = _build(self, search, edge, rule)
        state[self.column], state[self.column + 1], state[self.column + 2] = top
        return charge(search, self.feature, total)


@inline
def _merge(model: DependencyModel, first: _Head, second: _Head) -> tuple[float, _Head]:
    """Whichever makes the likelier dependent is adjoined to the other."""
    forward, after = _attach(model, first.after, second.word)
    backward, before = _attach(model, second.before, first.word)
    if forward >= backward:
        return forward, _Head(first.word, first.before, after)
    return backward, _Head(second.word, before, second.after)


@inline
def _build(
    scorer: DependencyLanguageModel, search: Search, edge: Edge, rule: Record
) -> tuple[float, _Head]:
    symbols = search.table.symbols[rule.first_symbol : rule.last_symbol]
    heads = scorer.structures[rule.first_symbol : rule.last_symbol]
    total, top, governors = 0.0, _Head(UNKNOWN, EMPTY_CONTEXT, EMPTY_CONTEXT), 0
    for place in range(len(heads)):
        if symbols[place].word >= 0:
            total += advance(scorer.model.lm, EMPTY_CONTEXT, symbols[place].word)[0]
        if heads[place] != UNATTACHED:
            governors |= 1 << ((place if heads[place] == TOP else heads[place]) & 63)
    for place in range(len(heads)):
        if not (governors >> (place & 63)) & 1:
            continue
        word, before, after = _head_of(scorer, search, edge, rule.first_symbol + place)
        for distance in range(1, len(heads)):
            if place >= distance and heads[place - distance] == place:
                dependent = _word_of(scorer, search, edge, symbols[place - distance].word)
                gain, before = _attach(scorer.model, before, dependent)
                total += gain
            if place + distance < len(heads) and heads[place + distance] == place:
                dependent = _word_of(scorer, search, edge, symbols[place + distance].word)
                gain, after = _attach(scorer.model, after, dependent)
                total += gain
        if heads[place] == TOP:
            top = _Head(word, before, after)
    return total, top


@routine
def _attach(model: DependencyModel, side: int, dependent: int) -> tuple[float, int]:
    """What a word gains over its unigram score, and the side's new state."""
    logprob, state = advance(model.lm, side, dependent)
    return logprob - advance(model.lm, EMPTY_CONTEXT, dependent)[0], state


@inline
def _word_of(scorer: DependencyLanguageModel, search: Search, edge: Edge, symbol: int) -> int:
    tail = slot_tail(edge, symbol)
    return np.int64(symbol if symbol >= 0 else search.forest.states[tail, scorer.column])  # type: ignore[return-value]


@inline
def _head_of(scorer: DependencyLanguageModel, search: Search, edge: Edge, index: int) -> _Head:
    symbol = search.table.symbols[index].word
    word = _word_of(scorer, search, edge, symbol)
    if symbol >= 0:
        model = scorer.model
        return _Head(word, side_start(model, word, BEFORE), side_start(model, word, AFTER))
    tail = search.forest.states[slot_tail(edge, symbol)]
    return _Head(word, tail[scorer.column + 1] + 0, tail[scorer.column + 2] + 0)
