"""Decodes confusion networks. To the search, an arc is a rule and a slot is a bin."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import kernel, routine
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import new_table
from motet_models.arrays.types import Floats, Longs, frozen
from motet_models.arrays.vocabulary import RESERVED
from motet_models.combine.network.arcs import Arcs
from motet_models.combine.network.entries import NetworkEntries
from motet_models.combine.network.scorers import EMPTY, LanguageModelScorer, NgramVotes
from motet_models.lm.model import SENTENCE_START, STATE, NgramModel
from motet_models.rules.ranking import OPTION, Ranking
from motet_models.rules.table import RULE, TARGET_SYMBOL, RuleTable
from motet_models.search.batch import SourceBatch
from motet_models.search.cubes import Beam, add_cube, fill_bin, open_bin, reset_forest
from motet_models.search.forest import START, Forest, Frontier
from motet_models.search.kbest import Derivations, find_derivations
from motet_models.search.replay import NBestColumns, new_columns, replay
from motet_models.search.scoring import Scorers, Search
from motet_shared.nbest import NBest, Weights, weight_vector

POP_LIMIT = 24
_STATE_WIDTH = 2
_TYPICAL_LOGPROB = -4.0
"""Stands in for the language model's score of a word until cube pruning pops it."""

_NO_ROWS = Ragged.of([])
_NO_SOURCE = SourceBatch(_NO_ROWS, _NO_ROWS.values, _NO_ROWS)

Workspace = tuple[Forest, Beam, Derivations]


class Networks(NamedTuple):
    """The confusion networks of one sentence."""

    entries: NetworkEntries
    arcs: Arcs
    lm_words: Ragged
    """The language model's words for each word, if there is a language model."""


def decode_networks(
    batch: Sequence[Networks],
    names: tuple[str, ...],
    weights: Weights,
    lm: NgramModel | None,
    nbest: int,
    link_to_slots: bool = False,
) -> list[NBest]:
    """Each sentence's best paths. Their tokens are linked as in the inputs, or to their slots."""
    if not batch:
        return []
    vector, ngrams = frozen(weight_vector(weights, names)), _as_loaded(lm or _no_lm())
    workspace, decoded = _workspace([one.arcs for one in batch], nbest), []
    for entries, arcs, lm_words in batch:
        votes = NgramVotes.of(entries, vector, arcs.features.shape[1])
        if lm is None:
            lm_words = Ragged.of([()] * len(entries.forms))
        lm_scorer = LanguageModelScorer(ngrams, lm_words, len(names) - 1)
        workspace[0].states[START] = votes.boundary + 1, SENTENCE_START
        rules = (*_rules(arcs, vector, _TYPICAL_LOGPROB if lm else 0), _NO_SOURCE)
        paths = _best_paths(rules, arcs.bounds, (votes, lm_scorer), vector, workspace, nbest)
        links = paths.links if link_to_slots else arcs.links[arcs.find(paths.links, paths.tokens)]
        columns = paths.tokens, links, paths.offsets, names, paths.features, paths.scores
        decoded.append(NBest(entries.nbest.words, *columns))
    return decoded


def _rules(arcs: Arcs, weights: Floats, word_logprob: float) -> tuple[RuleTable, Ranking]:
    count, has_word = len(arcs.words), arcs.words != EMPTY
    rules, symbols = np.zeros(count, RULE), np.zeros(count, TARGET_SYMBOL)
    rules["first_symbol"] = np.arange(count)
    rules["last_symbol"] = rules["first_symbol"] + has_word
    symbols["word"] = arcs.words
    links, copies = np.zeros(count, np.int16), np.zeros(count, np.bool_)
    table = RuleTable(_no_lm().arcs, rules, symbols, links, copies, arcs.features, arcs.features, 1)

    scores = np.einsum("af,f->a", arcs.features, weights[: arcs.features.shape[1]])
    estimates = scores + weights[-1] * word_logprob * has_word
    options = np.zeros(count, OPTION)
    options["rule"] = order = np.lexsort((-estimates, arcs.slots))
    options["score"], options["estimate"] = scores[order], estimates[order]
    offsets = arcs.slots.searchsorted(np.arange(arcs.bounds[-1] + 1)).astype(np.int32)
    return frozen((table, Ranking(options, offsets)))


def _workspace(batch: Sequence[Arcs], nbest: int) -> Workspace:
    items = POP_LIMIT * max(int(arcs.bounds[-1]) for arcs in batch) + 1
    widest = max(int(np.diff(arcs.bounds).max()) for arcs in batch)
    networks = max(len(arcs.bounds) for arcs in batch)
    return (
        Forest.sized(items, _STATE_WIDTH),
        Beam.sized(POP_LIMIT, networks, _STATE_WIDTH),
        Derivations.sized(items, widest, nbest),
    )


def _as_loaded(lm: NgramModel) -> NgramModel:
    """The model with the state type that loading gives, so that the search compiles once."""
    return lm._replace(states=lm.states.view(np.dtype(STATE.descr)))


@cache
def _no_lm() -> NgramModel:
    """A language model that scores everything 0."""
    states = np.zeros(len(RESERVED) + 1, STATE)
    return frozen(NgramModel(states, new_table(0), 1, np.array([1, len(states)])))


@kernel
def _best_paths(
    arcs: tuple[RuleTable, Ranking, SourceBatch],
    bounds: Longs,
    scorers: tuple[NgramVotes, LanguageModelScorer],
    weights: Floats,
    workspace: Workspace,
    nbest: int,
) -> NBestColumns:
    """The best distinct strings of several networks. Each token's link is its slot.

    Network `i` has the slots `bounds[i]:bounds[i + 1]`. Its last has one arc, which is empty.
    """
    (table, ranking, batch), (forest, beam, found) = arcs, workspace
    search = Search(table, ranking, weights, batch, 0, bounds[-1], forest, np.empty(0, np.float32))
    both, best = Scorers(*scorers), np.empty(nbest, np.int64)
    _drive(search, both, beam, bounds, np.empty(len(bounds) - 1, np.int64))
    count = find_derivations(search, found, best)
    paths = new_columns(found.records, best[:count], len(weights))
    replay(search, both, found, best[:count], beam.states[0], paths)
    return paths


@routine
def _drive(search: Search, scorers: Scorers, beam: Beam, bounds: Longs, tails: Longs) -> None:
    reset_forest(search.forest, 0, 0.0)
    for network in range(len(tails)):
        tails[network] = START
        for slot in range(bounds[network], bounds[network + 1] - 1):
            open_bin(beam)
            _add_slot(search, scorers, beam, slot, tails[network], slot)
            fill_bin(search, scorers, beam)
            tails[network] = search.forest.sizes[0].groups - 1
    open_bin(beam)  # all networks end in one bin
    for network in range(len(tails)):
        _add_slot(search, scorers, beam, bounds[network + 1] - 1, tails[network], search.end)
    fill_bin(search, scorers, beam)


@routine
def _add_slot(search: Search, scorers: Scorers, beam: Beam, slot: int, tail: int, gap: int) -> None:
    add_cube(search, scorers, beam, slot, (tail, START), slot, Frontier(gap, slot + 1, 0, 0.0), 0.0)
