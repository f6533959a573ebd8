"""Builds the target's dependency structures, and scores them (Shen, Xu and Weischedel 2008).

Rules, merges and glue combine fixed and floating structures by adjoining and by concatenation.
An operation that is not defined for its operands is counted, at a tuned cost.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.compiled import inline, routine
from motet_models.arrays.types import Floats, Ints, Record
from motet_models.arrays.vocabulary import BEGIN, UNKNOWN
from motet_models.lm.dependency import AFTER, BEFORE, DependencyModel, side_start, stop_logprob
from motet_models.lm.model import EMPTY_CONTEXT, advance
from motet_models.rules.dependency import LEFT_FLOATING, RIGHT_FLOATING, TOP
from motet_models.rules.table import FIRST_EXTRACTED_RULE, GLUE_RULE, RuleTable
from motet_models.search.forest import NONE, START, Edge
from motet_models.search.scoring import Search, charge, rule_of, slot_tail

FIXED = TOP


class Structure(NamedTuple):
    """A fixed structure is its head, and the model's state on each side of it.

    A floating one is its first three siblings, then NONE. Any others keep their unigram scores.
    """

    category: int
    first: int
    second: int
    third: int


EMPTY_STRUCTURE = Structure(FIXED, UNKNOWN, EMPTY_CONTEXT, EMPTY_CONTEXT)


class _Built(NamedTuple):
    structure: Structure
    logprob: float
    undefined: int


class DependencyLanguageModel(NamedTuple):
    """Its state is an item's structure, which scores as if no dependent were still to come.

    A word scores as a unigram until it has a head.
    """

    model: DependencyModel
    symbols: Ints
    """The model's symbol for each target word."""
    lone_logprobs: Floats
    """One for each target word."""
    heads: NDArray[np.int8]
    joins_glue: bool
    scores_stops: bool
    """Older models do neither."""
    feature: int
    undefined_feature: int
    column: int

    def rest_costs(self, table: RuleTable) -> Floats:
        words = table.symbols["word"]
        logprobs = self.lone_logprobs[words] * (words >= 0)
        totals = np.append(0, np.cumsum(logprobs, dtype=float))
        return np.float32(totals[table.rules["last_symbol"]] - totals[table.rules["first_symbol"]])  # type: ignore[return-value]

    def prepare(self, search: Search, edge: Edge) -> None:
        pass

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        structure, logprob, undefined = _apply(self, search, edge)
        for field in range(len(structure)):
            state[self.column + field] = structure[field]
        total = charge(search, self.feature, logprob)
        if self.undefined_feature != NONE:
            total += charge(search, self.undefined_feature, undefined)
        return total


@routine
def _apply(scorer: DependencyLanguageModel, search: Search, edge: Edge) -> _Built:
    number, rule = search.ranking.options[edge.option].rule, rule_of(search, edge.option)
    if number == GLUE_RULE and not scorer.joins_glue:
        return _Built(EMPTY_STRUCTURE, 0.0, 0)
    if number >= FIRST_EXTRACTED_RULE or not rule.has_slots:
        return _substitute(scorer, search, edge, rule)
    first = _structure_of(scorer, search, edge, rule.first_symbol)
    second = _structure_of(scorer, search, edge, rule.first_symbol + 1)
    built = _Built(second, 0.0, 0) if edge.left == START else _combine(scorer, first, second)
    if not edge.final:
        return built
    tree, root = built.structure, side_start(scorer.model, BEGIN, AFTER)
    logprob = built.logprob + _adjoin(scorer, root, AFTER, tree)[0]
    return _Built(tree, logprob, built.undefined + (tree.category != FIXED))


@inline
def _combine(scorer: DependencyLanguageModel, first: Structure, second: Structure) -> _Built:
    """Adjoins one of two neighbours to the other, the likelier way, or else concatenates them."""
    built = _Built(second, 0.0, 1)
    if first.category == FIXED and second.category != LEFT_FLOATING:
        gain, after = _adjoin(scorer, first.third, AFTER, second)
        built = _Built(Structure(FIXED, first.first, first.second, after), gain, 0)
    if second.category == FIXED and first.category != RIGHT_FLOATING:
        gain, before = _adjoin(scorer, second.second, BEFORE, first)
        if built.undefined or gain > built.logprob:
            built = _Built(Structure(FIXED, second.first, before, second.third), gain, 0)
    category = second.category if first.category == FIXED else first.category
    if built.undefined and second.category in (FIXED, category):
        built = _Built(_concatenate(category, first, second), 0.0, 0)
    return built


@inline
def _substitute(
    scorer: DependencyLanguageModel, search: Search, edge: Edge, rule: Record
) -> _Built:
    """Puts the tails' structures in a rule's own."""
    heads, first = scorer.heads[rule.first_symbol : rule.last_symbol], rule.first_symbol
    whole, logprob, undefined = EMPTY_STRUCTURE, 0.0, 0
    for place in range(len(heads)):
        own, head = _tops_of(scorer, search, edge, first + place), heads[place] + 0
        word = search.table.symbols[first + place].word
        if word >= 0:
            logprob += scorer.lone_logprobs[word]
        governs = _governs(heads, place)
        if own.category != FIXED:
            fitting = head if head < 0 else LEFT_FLOATING if place < head else RIGHT_FLOATING
            undefined += governs or own.category != fitting
        elif governs or head == TOP:
            own, gain = _with_dependents(scorer, search, edge, rule, place)
            logprob += gain
        if head == TOP:
            whole = own
        elif head in (LEFT_FLOATING, RIGHT_FLOATING):
            earlier = Structure(head, NONE, NONE, NONE) if whole.category == FIXED else whole
            whole = _concatenate(head, earlier, own)
    return _Built(whole, logprob, undefined)


@inline
def _governs(heads: NDArray[np.int8], place: int) -> bool:
    count = 0
    for head in heads:
        count += head == place
    return count > 0


@inline
def _with_dependents(
    scorer: DependencyLanguageModel, search: Search, edge: Edge, rule: Record, place: int
) -> tuple[Structure, float]:
    """A symbol's fixed structure once its dependents in the rule are adjoined, and their gain."""
    index, total = rule.first_symbol + place, 0.0
    _, word, before, after = _structure_of(scorer, search, edge, index)
    for other in range(index - 1, rule.first_symbol - 1, -1):
        if scorer.heads[other] == place:
            gain, before = _adjoin(scorer, before, BEFORE, _tops_of(scorer, search, edge, other))
            total += gain
    for other in range(index + 1, rule.last_symbol):
        if scorer.heads[other] == place:
            gain, after = _adjoin(scorer, after, AFTER, _tops_of(scorer, search, edge, other))
            total += gain
    return Structure(FIXED, word, before, after), total


@routine
def _adjoin(
    scorer: DependencyLanguageModel, state: int, side: int, dependents: Structure
) -> tuple[float, int]:
    """What a structure's tops gain over their unigram scores, and the side's new state."""
    gain, tops, model, earlier = 0.0, _tops(dependents), scorer.model, state
    for index in range(len(tops)):
        word = tops[index if side == AFTER else len(tops) - 1 - index]
        if word != NONE:
            logprob, state = advance(model.lm, state, word)
            gain += logprob - advance(model.lm, EMPTY_CONTEXT, word)[0]
    if scorer.scores_stops:
        gain += stop_logprob(model, state) - stop_logprob(model, earlier)
    return gain, state


@inline
def _concatenate(category: int, left: Structure, right: Structure) -> Structure:
    (first, second, third), (one, two, three) = _tops(left), _tops(right)
    if first == NONE:
        return Structure(category, one, two, three)
    if second == NONE:
        return Structure(category, first, one, two)
    return Structure(category, first, second, one if third == NONE else third)


@inline
def _tops(structure: Structure) -> tuple[int, int, int]:
    if structure.category == FIXED:
        return structure.first, NONE + 0, NONE + 0
    return structure.first, structure.second, structure.third


@inline
def _tops_of(scorer: DependencyLanguageModel, search: Search, edge: Edge, index: int) -> Structure:
    """A symbol's structure. That of a word lacks the states, which a dependent does not need."""
    word = search.table.symbols[index].word
    if word >= 0:
        return Structure(FIXED, scorer.symbols[word] + 0, EMPTY_CONTEXT, EMPTY_CONTEXT)
    state = search.forest.states[slot_tail(edge, word), scorer.column :]
    return Structure(state[0] + 0, state[1] + 0, state[2] + 0, state[3] + 0)


@inline
def _structure_of(
    scorer: DependencyLanguageModel, search: Search, edge: Edge, index: int
) -> Structure:
    structure, model = _tops_of(scorer, search, edge, index), scorer.model
    if search.table.symbols[index].word < 0:
        return structure
    word = structure.first
    return Structure(FIXED, word, side_start(model, word, BEFORE), side_start(model, word, AFTER))


class IllFormedRules(NamedTuple):
    """Charges each rule by how often its target is no well-formed structure."""

    shares: Floats
    feature: int

    def rest_costs(self, table: RuleTable) -> Floats:
        return self.shares

    def prepare(self, search: Search, edge: Edge) -> None:
        pass

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        return charge(search, self.feature, self.shares[search.ranking.options[edge.option].rule])
