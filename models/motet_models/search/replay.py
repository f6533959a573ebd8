"""From derivations to the columns of an n-best list: words, links and features."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.bits import high_half, low_half, pack
from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.table import Table, set_default
from motet_models.arrays.types import Floats, Ints, Longs, Records
from motet_models.rules.ruleset import FIRST_SLOT
from motet_models.rules.table import feature_count, feature_of
from motet_models.search.forest import START, Edge
from motet_models.search.kbest import Derivations
from motet_models.search.scoring import Scorers, Search, rule_of
from motet_models.search.words import output_word, source_position
from motet_shared.nbest import UNLINKED

_UNSTARTED = -1


class NBestColumns(NamedTuple):
    """The arrays of an NBest."""

    words: Ints
    tokens: Ints
    links: NDArray[np.int16]
    offsets: Ints
    features: Floats
    scores: Floats


@kernel
def new_columns(derivations: Records, best: Longs, feature_count: int) -> NBestColumns:
    length = 0
    for index in best:
        length += derivations[index].length
    return NBestColumns(
        np.empty(length, np.int32),
        np.empty(length, np.int32),
        np.empty(length, np.int16),
        np.empty(len(best) + 1, np.int32),
        np.zeros((len(best), feature_count), np.float32),
        np.empty(len(best), np.float32),
    )


@routine
def replay(
    search: Search,
    scorers: Scorers,
    found: Derivations,
    best: Longs,
    state: Ints,
    out: NBestColumns,
) -> None:
    """Fills the columns for the derivations `best`. Tokens are still the batch's word ids."""
    out.offsets[0] = 0
    for rank in range(len(best)):
        recording = Search(*search[:-1], out.features[rank])
        written = out.offsets[rank]
        out.offsets[rank + 1] = _walk(recording, scorers, found, best[rank], state, out, written)
        out.scores[rank] = found.records[best[rank]].score


@inline
def _walk(
    search: Search,
    scorers: Scorers,
    found: Derivations,
    root: int,
    state: Ints,
    out: NBestColumns,
    written: int,
) -> int:
    """Visits a derivation in the order of its words. Returns where they end in the columns."""
    path = found.path  # of (derivation, the symbol to go on from)
    path[0], depth = pack(root, _UNSTARTED), 1
    while depth:
        depth -= 1
        index, symbol = high_half(path[depth]), low_half(path[depth])
        if index == START:
            continue
        derivation = found.records[index]
        edge = search.forest.edges[derivation.edge]
        rule = rule_of(search, edge.option)
        if symbol == _UNSTARTED:
            applied = Edge(edge.option, edge.left, edge.right, edge.start, edge.end, index == root)
            _record_features(search, scorers, applied, state)
            symbol, tail = rule.first_symbol, START if rule.has_slots else derivation.left
        else:
            while symbol < rule.last_symbol and search.table.symbols[symbol].word >= 0:
                position = source_position(search, edge, symbol)
                out.tokens[written] = output_word(search, edge, symbol)
                out.links[written] = UNLINKED if position == UNLINKED else position - search.start
                symbol, written = symbol + 1, written + 1
            if symbol == rule.last_symbol:
                continue
            is_first = search.table.symbols[symbol].word == FIRST_SLOT
            symbol, tail = symbol + 1, derivation.left if is_first else derivation.right
        path[depth], path[depth + 1] = pack(index, symbol), pack(tail, _UNSTARTED)
        depth += 2
    return written


@inline
def _record_features(search: Search, scorers: Scorers, edge: Edge, state: Ints) -> None:
    rule = search.ranking.options[edge.option].rule
    for feature in range(feature_count(search.table)):
        search.features[feature] += feature_of(search.table, rule, feature)
    scorers.cheap.score(search, edge, state)
    scorers.costly.score(search, edge, state)


@routine
def number_words(out: NBestColumns, numbers: Table) -> int:
    """Makes the tokens index `out.words`, and returns how many words there are."""
    count = 0
    for index in range(len(out.tokens)):
        number = set_default(numbers, out.tokens[index], count)
        out.words[number], out.tokens[index] = out.tokens[index], number
        count += number == count
    return count
