"""The scorers of a network's paths: n-gram votes, and a language model."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import pack
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import Table, new_table, set_default
from motet_models.arrays.types import Floats, Ints, Records, frozen
from motet_models.arrays.vocabulary import END
from motet_models.combine.network.entries import NetworkEntries
from motet_models.lm.model import (
    EMPTY_CONTEXT,
    STATE,
    NgramModel,
    advance,
    advance_over,
    prefetch_arcs,
)
from motet_models.search.forest import Edge
from motet_models.search.scoring import Search, charge, rule_of

ORDER = 4
VOTES_STATE, LM_STATE = range(2)
EMPTY = -1
"""The word of an empty arc."""


@kernel
def _count_ngrams(
    hypotheses: Ragged, ballots: Floats, boundary: int
) -> tuple[Records, Table, Floats]:
    """An automaton of the hypotheses' n-grams, and for each state a 1 and its holders' ballots.

    The word `boundary` is the last, and stands before and after each hypothesis.
    """
    words, offsets = hypotheses
    count, most = boundary + 2, (ORDER - 1) * (len(words) + len(ballots))
    states, arcs = np.zeros(count + most, STATE), new_table(most)
    votes = np.zeros((count + most, 1 + ballots.shape[1]), np.float32)
    last_holder, contexts = np.full(count + most, -1, np.int64), np.empty(ORDER, np.int64)
    for row in range(len(ballots)):
        contexts[0] = boundary + 1  # contexts[n] is the state of the last n + 1 words
        for token in range(offsets[row], offsets[row + 1] + 1):
            word = words[token] if token < offsets[row + 1] else boundary
            shorter, orders = word + 1, min(token - offsets[row] + 2, ORDER)
            for length in range(2, orders + 1):
                context, contexts[length - 2] = contexts[length - 2], shorter
                ngram = set_default(arcs, pack(context, word), count)
                count += ngram == count
                states[context].followers = -1
                states[ngram].suffix, states[ngram].length = shorter, length
                if last_holder[ngram] != row:
                    last_holder[ngram], votes[ngram, 0] = row, 1
                    for column in range(ballots.shape[1]):
                        votes[ngram, 1 + column] += ballots[row, column]
                shorter = ngram
            contexts[orders - 1] = shorter
    return states[:count], arcs, votes[:count]


class NgramVotes(NamedTuple):
    """Scores n-gram votes. Each order from 2 has a block of features as wide as `votes`."""

    automaton: NgramModel
    votes: Floats
    gains: Floats
    """The weighted votes of each state."""
    boundary: int
    feature: int

    @staticmethod
    def of(entries: NetworkEntries, weights: Floats, feature: int) -> "NgramVotes":
        boundary = len(entries.nbest.words)
        hypotheses = frozen(Ragged(entries.nbest.tokens.view(), entries.aligned.offsets))
        states, arcs, votes = _count_ngrams(hypotheses, entries.ballots, boundary)
        by_order = weights[feature:-1].reshape(ORDER - 1, -1)
        gains = np.einsum("sv,sv->s", votes, by_order[states["length"] - 2])
        automaton = NgramModel(states, arcs, ORDER, state_counts=np.empty(0, np.int64))
        return frozen(NgramVotes(automaton, votes, gains, boundary, feature))

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        context, total = search.forest.states[edge.left, VOTES_STATE] + 0, 0.0
        word = self.boundary if edge.final else _word_of(search, edge)
        if word != EMPTY:
            context = ngram = advance(self.automaton, context, word)[1]
            states, width = self.automaton.states, self.votes.shape[1]
            while states[ngram].suffix != EMPTY_CONTEXT:
                total += self.gains[ngram]
                block = self.feature + (states[ngram].length - 2) * width
                for column in range(width if len(search.features) else 0):
                    search.features[block + column] += self.votes[ngram, column]
                ngram = states[ngram].suffix
            if states[context].length == ORDER:
                context = states[context].suffix
        state[VOTES_STATE] = context
        return total


class LanguageModelScorer(NamedTuple):
    lm: NgramModel
    lm_words: Ragged
    """The language model's words for each word of the network."""
    feature: int

    def prepare(self, search: Search, edge: Edge) -> None:
        word, (values, offsets) = _word_of(search, edge), self.lm_words
        if word != EMPTY and offsets[word] < offsets[word + 1]:
            prefetch_arcs(self.lm, search.forest.states[edge.left, LM_STATE], values[offsets[word]])

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        context, logprob = search.forest.states[edge.left, LM_STATE] + 0, 0.0
        word, (values, offsets) = _word_of(search, edge), self.lm_words
        if edge.final:
            logprob = advance(self.lm, context, END)[0]
        elif word != EMPTY:
            reading = values[offsets[word] : offsets[word + 1]]
            logprob, context = advance_over(self.lm, context, reading)
        state[LM_STATE] = context
        return charge(search, self.feature, logprob)


@inline
def _word_of(search: Search, edge: Edge) -> int:
    word: int = search.table.symbols[rule_of(search, edge.option).first_symbol].word
    return word
