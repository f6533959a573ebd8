"""A back-off n-gram model as an automaton. All log-probabilities are natural logarithms.

Every n-gram below the highest order is a state, so a context is one integer. State 0 is the empty
context, and state `word + 1` is that word alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import bits_of, float_of, high_half, low_half, pack
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.prefetch import prefetch
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.table import MISSING, Table, home_slot, lookup, new_table, set_default
from motet_models.arrays.types import Floats, Ints, Longs, Records, frozen, record_type
from motet_models.arrays.vocabulary import BEGIN, END
from motet_shared.errors import InputError

EMPTY_CONTEXT = 0
SENTENCE_START = BEGIN + 1

STATE = record_type(
    followers=np.int64,  # bit `word % 64` of each word that has an arc: spares most failed look-ups
    backoff=np.float32,
    suffix=np.int32,  # the state without its first word
    prefix=np.int32,  # the state without its last word
    word=np.int32,  # its last word
    logprob=np.float32,  # of that word after the prefix
    length=np.int32,
)


class Ngrams(NamedTuple):
    """The n-grams of one order, one to a row. Unigrams list every word id, in order."""

    words: Ints
    logprobs: Floats
    backoffs: Floats


class NgramModel(NamedTuple):
    states: Records
    arcs: Table
    """From (state, word) to (log-probability, next state), for all but unigrams."""
    order: int
    state_counts: Longs
    """States are numbered by length: those of at most `n` words lie below `state_counts[n]`."""


@inline
def advance(model: NgramModel, state: int, word: int) -> tuple[float, int]:
    """The log-probability of a word in a state, and the state after it."""
    backoff = 0.0
    while state != EMPTY_CONTEXT:
        if model.states[state].followers & _follower_bit(word):
            arc = lookup(model.arcs, pack(state, word))
            if arc != MISSING:
                return backoff + float_of(high_half(arc)), low_half(arc)
        backoff += model.states[state].backoff
        state = model.states[state].suffix
    return backoff + model.states[word + 1].logprob, word + 1


@inline
def prefetch_arcs(model: NgramModel, state: int, word: int) -> None:
    """Prefetches the arcs that `advance` will read."""
    while state != EMPTY_CONTEXT:
        if model.states[state].followers & _follower_bit(word):
            prefetch(model.arcs, home_slot(model.arcs, pack(state, word)))
        state = model.states[state].suffix


@inline
def _follower_bit(word: int) -> int:
    return 1 << (word & 63)


@inline
def advance_over(model: NgramModel, state: int, words: Ints) -> tuple[float, int]:
    total = 0.0
    for word in words:
        logprob, state = advance(model, state, word)
        total += logprob
    return total, state


@inline
def is_within(model: NgramModel, state: int, length: int) -> bool:
    """Whether the state remembers no more than the last `length` words."""
    return length >= len(model.state_counts) or state < model.state_counts[length]


@inline
def score_sentence(model: NgramModel, words: Ints) -> float:
    """The log-probability of the words, between the marks of a sentence's start and end."""
    total, state = advance_over(model, SENTENCE_START, words)
    return total + advance(model, state, END)[0]


@kernel
def score_sentences(model: NgramModel, sentences: Ragged) -> Floats:
    scores = np.empty(len(sentences.offsets) - 1, np.float32)
    for row in range(len(scores)):
        scores[row] = score_sentence(model, row_of(sentences, row))
    return scores


def build_model(orders: Sequence[Ngrams]) -> NgramModel:
    """The automaton for the n-grams of orders 1, 2 and so on."""
    unigrams, *longer = orders
    state_counts = np.cumsum([1, *(len(ngrams.words) for ngrams in [unigrams, *longer[:-1]])])
    arcs = new_table(sum(len(ngrams.words) for ngrams in longer))
    model = NgramModel(np.zeros(state_counts[-1], STATE), arcs, len(orders), state_counts)
    for ngrams, first_state in zip(orders, state_counts.tolist(), strict=False):
        if not _add_ngrams(model, frozen(ngrams), first_state):
            raise InputError("the language model has an n-gram whose context it does not list")
    return frozen(model)


@kernel
def _add_ngrams(model: NgramModel, ngrams: Ngrams, first_state: int) -> bool:
    """Adds one order, after all lower ones. False if an n-gram lacks its context."""
    length = ngrams.words.shape[1]
    for row in range(len(ngrams.words)):
        prefix = EMPTY_CONTEXT
        for column in range(length - 1):
            prefix = advance(model, prefix, ngrams.words[row, column])[1]
        if model.states[prefix].length != length - 1:
            return False
        word = ngrams.words[row, length - 1]
        reached = advance(model, model.states[prefix].suffix, word)[1] if length > 1 else 0
        if length < model.order or length == 1:
            state = model.states[first_state + row]
            state.backoff, state.logprob = ngrams.backoffs[row], ngrams.logprobs[row]
            state.suffix, state.prefix, state.word, state.length = reached, prefix, word, length
            reached = first_state + row
        if length > 1:
            arc = pack(bits_of(ngrams.logprobs[row]), reached)
            set_default(model.arcs, pack(prefix, word), arc)
            model.states[prefix].followers |= _follower_bit(word)
    return True
