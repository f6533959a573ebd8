"""Decodes confusion networks into n-best lists."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import new_table
from motet_models.arrays.types import Floats, frozen
from motet_models.arrays.vocabulary import RESERVED
from motet_models.combine.network.arcs import Arcs
from motet_models.combine.network.driver import Workspace, best_paths
from motet_models.combine.network.entries import NetworkEntries
from motet_models.combine.network.scorers import (
    EMPTY,
    ORDER,
    LanguageModelScorer,
    NgramVotes,
    count_ngrams,
)
from motet_models.lm.model import SENTENCE_START, STATE, NgramModel
from motet_models.rules.ranking import OPTION, Ranking
from motet_models.rules.table import RULE, TARGET_SYMBOL, RuleTable
from motet_models.search.batch import SourceBatch
from motet_models.search.cubes import Beam
from motet_models.search.forest import START, Forest
from motet_models.search.kbest import Derivations
from motet_shared.nbest import NBest, Weights, weight_vector

POP_LIMIT = 24
_STATE_WIDTH = 2
_TYPICAL_LOGPROB = -4.0
"""Stands in for the language model's score of a word until cube pruning pops it."""

_NO_ROWS = Ragged.of([])
_NO_SOURCE = SourceBatch(_NO_ROWS, _NO_ROWS.values, _NO_ROWS)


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
        votes = _ngram_votes(entries, vector, arcs.features.shape[1])
        if lm is None:
            lm_words = Ragged.of([()] * len(entries.forms))
        lm_scorer = LanguageModelScorer(ngrams, lm_words, len(names) - 1)
        workspace[0].states[START] = votes.boundary + 1, SENTENCE_START
        rules = (*_rules(arcs, vector, _TYPICAL_LOGPROB if lm else 0), _NO_SOURCE)
        paths = best_paths(rules, arcs.bounds, (votes, lm_scorer), vector, workspace, nbest)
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


def _ngram_votes(entries: NetworkEntries, weights: Floats, feature: int) -> NgramVotes:
    boundary = len(entries.nbest.words)
    hypotheses = frozen(Ragged(entries.nbest.tokens.view(), entries.aligned.offsets))
    states, arcs, votes = count_ngrams(hypotheses, entries.ballots, boundary)
    by_order = weights[feature:-1].reshape(ORDER - 1, -1)
    gains = np.einsum("sv,sv->s", votes, by_order[states["length"] - 2])
    automaton = NgramModel(states, arcs, ORDER, _no_lm().state_counts)
    return frozen(NgramVotes(automaton, votes, gains, boundary, feature))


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
