"""The rule table: a trie over source symbols, leading to rules with at most two slots."""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.bits import pack
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, offsets_of, row_of, stacked
from motet_models.arrays.table import KEY, MISSING, VALUE, Table, lookup, new_table, set_default
from motet_models.arrays.types import Flags, Floats, Ints, Longs, Records, frozen, record_type
from motet_models.arrays.vocabulary import BEGIN, END, UNKNOWN, Vocabulary
from motet_models.lm.model import EMPTY_CONTEXT, NgramModel, advance
from motet_models.rules.ruleset import FIRST_SLOT, ORIENTATIONS, SECOND_SLOT, RuleSet
from motet_shared.nbest import UNLINKED
from motet_shared.symbols import is_placeholder

ROOT, COPY_NODE, GLUE_NODE = range(3)
COPY_RULE, GLUE_RULE, STRAIGHT_RULE, INVERTED_RULE, FIRST_EXTRACTED_RULE = range(5)
COUNTED_FEATURES = ("words", "phrases", "unknown")
UNKNOWN_WORD_COST = 100.0
"""So high that a word is copied only if no rule covers it."""

# Rules that every table starts with, as (source, target). Their order fixes the numbers above.
_BUILT_IN = (
    ([UNKNOWN], [UNKNOWN]),  # copy a source word
    ([BEGIN], [FIRST_SLOT, SECOND_SLOT]),  # glue; no sentence holds its source
    ([FIRST_SLOT, SECOND_SLOT], [FIRST_SLOT, SECOND_SLOT]),  # straight merge
    ([FIRST_SLOT, SECOND_SLOT], [SECOND_SLOT, FIRST_SLOT]),  # inverted merge
)

TARGET_SYMBOL = record_type(
    word=np.int32,  # or a slot
    rest=np.float32,  # language-model score of the rule's later words, with no context before it
)
RULE = record_type(
    first_symbol=np.int32,
    last_symbol=np.int32,  # exclusive, like every `last` and `end` in search
    node=np.int32,
    lm_score=np.float32,  # of its words with no context
    lm_state=np.int32,  # after them
    backward=np.int32,  # rows of `orientations`
    forward=np.int32,
    has_slots=np.bool_,
)

_OWN_FEATURES = 4
"""The translation probabilities come first. The other features take few distinct values."""

Number = TypeVar("Number", bound=np.number)


class RuleTable(NamedTuple):
    trie: Table
    rules: Records
    symbols: Records
    links: NDArray[np.int16]
    """For each target symbol, its position in the rule's source, or UNLINKED."""
    copies: Flags
    """For each target symbol, whether the source token that it is linked to takes its place."""
    features: Floats
    """Each rule's first features, or all of them. Read them with `feature_of` or `features_of`."""
    orientations: Floats
    """The distinct rows of orientation log-probabilities. Equal rows let hypotheses recombine."""
    longest_source: int
    patterns: Floats = frozen(np.empty((0, 0), np.float32))
    """The distinct rows of the features that `features` lacks, if it lacks any."""
    pattern_of: Ints = frozen(np.empty(0, np.int32))


class Grammar(NamedTuple):
    """A table, and the names of its feature columns."""

    table: RuleTable
    names: tuple[str, ...]


@inline
def child(table: RuleTable, node: int, symbol: int) -> int:
    """The node reached by one more source symbol, or MISSING."""
    return lookup(table.trie, pack(node, symbol))


@inline
def feature_count(table: RuleTable) -> int:
    count: int = table.features.shape[1] + table.patterns.shape[1]
    return count


@inline
def feature_of(table: RuleTable, rule: int, feature: int) -> float:
    own = table.features.shape[1]
    value: float = (
        table.features[rule, feature]
        if feature < own
        else table.patterns[table.pattern_of[rule], feature - own]
    )
    return value


def features_of(table: RuleTable, rules: Ints | Longs | slice = slice(None)) -> Floats:
    """A row of all their features for each of some rules."""
    if not table.patterns.size:
        return table.features[rules]
    return np.hstack((table.features[rules], table.patterns[table.pattern_of[rules]]))


def weighted_features(table: RuleTable, weights: Floats) -> Floats:
    """Each rule's score. `weights` may go on with those of other features."""
    own, further = table.features.shape[1], table.patterns.shape[1]
    # Unlike a matrix product, einsum gives the same bits on any number of cores.
    scores: Floats = np.einsum("rf,f->r", table.features, weights[:own])
    if further:
        scores += np.einsum("pf,f->p", table.patterns, weights[own:][:further])[table.pattern_of]
    return scores


def with_features(table: RuleTable, *blocks: NDArray[Any]) -> RuleTable:
    """The table with these columns in place of its features."""
    first, *further = blocks
    patterns, rows = _distinct_rows(
        np.hstack((first[:, _OWN_FEATURES:], *further), dtype=np.float32)
    )
    own = np.ascontiguousarray(first[:, :_OWN_FEATURES])
    return frozen(table._replace(features=own, patterns=patterns, pattern_of=rows))


def source_sides(table: RuleTable) -> Ragged:
    """Each rule's source symbols, read back from the trie."""
    arcs = table.trie[table.trie[:, KEY] != MISSING]
    keys = np.zeros(len(arcs) + 1, np.int64)
    keys[arcs[:, VALUE]] = arcs[:, KEY]
    nodes, backwards = table.rules["node"], []
    for _ in range(table.longest_source):
        backwards.append((keys[nodes].astype(np.int32), nodes != ROOT))
        nodes = keys[nodes] >> 32
    symbols, is_symbol = (np.stack(part[::-1], axis=1) for part in zip(*backwards, strict=True))
    return frozen(Ragged(symbols[is_symbol], offsets_of(is_symbol.sum(axis=1))))


def target_sides(table: RuleTable) -> Ragged:
    offsets = np.append(table.rules["first_symbol"], len(table.symbols)).astype(np.int64)
    return frozen(Ragged(table.symbols["word"].copy(), offsets))


def for_every_rule(table: RuleTable, rows: NDArray[Number]) -> NDArray[Number]:
    """Rows for the extracted rules, with zeros for the built-in ones and for any added later."""
    padded = np.zeros((len(table.rules), *rows.shape[1:]), rows.dtype)
    padded[FIRST_EXTRACTED_RULE : FIRST_EXTRACTED_RULE + len(rows)] = rows
    return padded


def scores_without_context(table: RuleTable, lm: NgramModel, symbols_of_words: Ints) -> Floats:
    """Each rule's score under a model that has its own symbol for each target word."""
    rules, symbols = table.rules.copy(), table.symbols.copy()
    words = symbols["word"]
    words[words >= 0] = symbols_of_words[words[words >= 0]]
    _score_without_context(lm, rules, symbols)
    return rules["lm_score"]


def build_grammar(
    extracted: RuleSet, target_words: Vocabulary, lm: NgramModel, merges: bool = True
) -> Grammar:
    ruleset = _with_built_in_rules(extracted, merges)
    targets = ruleset.targets
    trie, nodes = _build_trie(ruleset.sources)
    orientations, orientation_rows = _distinct_rows(
        ruleset.reordering.reshape(-1, len(ORIENTATIONS))
    )

    rules = np.zeros(targets.row_count, RULE)
    rules["first_symbol"], rules["last_symbol"] = targets.offsets[:-1], targets.offsets[1:]
    rules["node"] = nodes
    rules["backward"], rules["forward"] = orientation_rows.reshape(-1, 2).T
    symbols = np.zeros(len(targets.values), TARGET_SYMBOL)
    symbols["word"] = targets.values
    _score_without_context(lm, rules, symbols)

    copied = np.array([is_placeholder(word) for word in target_words.words])
    copies = copied[np.maximum(targets.values, 0)] & (ruleset.links != UNLINKED)
    links = ruleset.links.astype(np.int16)
    longest = int(ruleset.sources.lengths.max())
    table = RuleTable(trie, rules, symbols, links, copies, ruleset.features, orientations, longest)
    return frozen(Grammar(with_features(table, ruleset.features), ruleset.names))


def _with_built_in_rules(ruleset: RuleSet, merges: bool) -> RuleSet:
    """Puts the built-in rules first, and adds the features that count."""
    built_in, own_sources, own_targets = len(_BUILT_IN), *map(list, zip(*_BUILT_IN, strict=True))
    if not merges:
        own_sources[STRAIGHT_RULE] = own_sources[INVERTED_RULE] = [END]  # which no sentence holds
    sources = stacked([Ragged.of(own_sources), ruleset.sources])
    targets = stacked([Ragged.of(own_targets), ruleset.targets])
    links = np.pad(ruleset.links, (targets.offsets[built_in], 0), constant_values=UNLINKED)
    links[0] = 0

    names = (*ruleset.names, *COUNTED_FEATURES)
    features = np.pad(ruleset.features, ((built_in, 0), (0, 3)))
    features[:, -3] = np.diff(offsets_of(targets.values >= 0)[targets.offsets])
    features[built_in:, -2] = features[COPY_RULE, -2] = 1
    features[COPY_RULE, -1] = -UNKNOWN_WORD_COST

    reordering = np.zeros((len(features), 2 * len(ORIENTATIONS)), np.float32)
    reordering[built_in:, : ruleset.reordering.shape[1]] = ruleset.reordering
    return frozen(RuleSet(sources, targets, links, names, features, reordering))


def _distinct_rows(rows: Floats) -> tuple[Floats, Ints]:
    """Those rows, and which of them each row is."""
    # Rows are numbered exactly as source sides are: by a trie over their bits.
    offsets = np.arange(len(rows) + 1) * rows.shape[1]
    _, nodes = _build_trie(frozen(Ragged(rows.view(np.int32).ravel(), offsets)))
    examples = np.full(nodes.max() + 1, MISSING)
    examples[nodes] = np.arange(len(nodes))
    is_row = examples != MISSING
    return rows[examples[is_row]], (np.cumsum(is_row, dtype=np.int32) - 1)[nodes]


@kernel
def _build_trie(rows: Ragged) -> tuple[Table, Ints]:
    """The trie of the rows, and the node that each ends in."""
    trie, node_count = new_table(1024), 1
    nodes = np.empty(len(rows.offsets) - 1, np.int32)
    for row in range(len(nodes)):
        node = ROOT
        for symbol in row_of(rows, row):
            if 2 * node_count > len(trie):
                trie = _resized(trie, 2 * node_count)
            node = set_default(trie, pack(node, symbol), node_count)
            node_count += node == node_count
        nodes[row] = node
    return _resized(trie, node_count), nodes


@kernel
def _resized(table: Table, capacity: int) -> Table:
    resized = new_table(capacity)
    for slot in range(len(table)):
        if table[slot, KEY] != MISSING:
            set_default(resized, table[slot, KEY], table[slot, VALUE])
    return resized


@kernel
def _score_without_context(lm: NgramModel, rules: Records, symbols: Records) -> None:
    for rule in rules:
        total, state = 0.0, EMPTY_CONTEXT
        for symbol in symbols[rule.first_symbol : rule.last_symbol]:
            if symbol.word < 0:
                state, rule.has_slots = EMPTY_CONTEXT, True
            else:
                logprob, state = advance(lm, state, symbol.word)
                total += logprob
            symbol.rest = -total
        for symbol in symbols[rule.first_symbol : rule.last_symbol]:
            symbol.rest += total
        rule.lm_score, rule.lm_state = total, state
