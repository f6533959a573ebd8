"""Word classes induced from text by the exchange algorithm (Kneser and Ney 1993).

Each word in turn moves to the class that gives a class bigram model the highest likelihood.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Ints, Longs, frozen
from motet_models.arrays.vocabulary import BEGIN, END, RESERVED

_MOST_PASSES = 8
_CONVERGED_SHARE = 0.01
"""Training stops once a pass moves no more than this share of the words."""
_FIRST_CLASS = len(RESERVED)
_TABULATED = 1 << 16


class _Neighbours(NamedTuple):
    """For each word, the other words on one side of it, and how often each is there."""

    words: Ragged
    counts: Longs


class _Bigrams(NamedTuple):
    following: _Neighbours
    preceding: _Neighbours
    repeats: Longs
    """How often each word follows itself."""
    frequencies: Longs


class _ClassCounts(NamedTuple):
    pairs: Longs
    """How often the class of a row is followed by that of a column."""
    sizes: Longs
    after: Longs
    """How often the moving word is followed by each class."""
    before: Longs
    gains: Doubles
    terms: Doubles
    """n log n, for small n."""


def induce_classes(sentences: Ragged, vocabulary_size: int, count: int) -> Ints:
    """The class of each word id. Classes are ids too, below `len(RESERVED) + count`.

    Each reserved id is a class of its own, so an n-gram model reads classes as it does words.
    """
    bigrams = _count_bigrams(sentences, vocabulary_size)
    words = _FIRST_CLASS + np.argsort(-bigrams.frequencies[_FIRST_CLASS:], kind="stable")
    classes = np.arange(vocabulary_size, dtype=np.int32)
    classes[words] = _FIRST_CLASS + np.arange(len(words)) % count

    size = _FIRST_CLASS + count
    followers, counts = bigrams.following
    pairs = np.zeros((size, size), np.int64)
    np.add.at(pairs, (classes.repeat(followers.lengths), classes[followers.values]), counts)
    np.add.at(pairs, (classes, classes), bigrams.repeats)
    small = np.arange(_TABULATED)
    after, before = np.zeros((2, size), np.int64)
    terms = small * np.log(small.clip(1))
    state = _ClassCounts(pairs, pairs.sum(axis=1), after, before, np.zeros(size), terms)
    for _ in range(_MOST_PASSES):
        if _exchange(bigrams, words, classes, state) <= _CONVERGED_SHARE * len(words):
            break
    return frozen(classes)


def _count_bigrams(sentences: Ragged, size: int) -> _Bigrams:
    firsts = np.insert(sentences.values, sentences.offsets[:-1], BEGIN)
    seconds = np.insert(sentences.values, sentences.offsets[1:], END)
    differ = firsts != seconds

    def neighbours(words: Ints, others: Ints) -> _Neighbours:
        ones = np.ones(differ.sum(), np.int64)
        matrix = csr_array((ones, (words[differ], others[differ])), (size, size))
        rows = Ragged(matrix.indices.astype(np.int32), matrix.indptr.astype(np.int64))
        return _Neighbours(rows, matrix.data)

    repeats, frequencies = (np.bincount(ids, minlength=size) for ids in (firsts[~differ], firsts))
    return _Bigrams(neighbours(firsts, seconds), neighbours(seconds, firsts), repeats, frequencies)


@kernel
def _exchange(bigrams: _Bigrams, words: Longs, classes: Ints, state: _ClassCounts) -> int:
    """One pass over the words. Returns how many moved."""
    moved = 0
    for word in words:
        _count_classes(bigrams.following, word, classes, state.after)
        _count_classes(bigrams.preceding, word, classes, state.before)
        repeats, frequency, best = bigrams.repeats[word], bigrams.frequencies[word], classes[word]
        _add_word(state, best, repeats, frequency, -1)
        _find_gains(state, repeats, frequency)
        for candidate in range(_FIRST_CLASS, len(state.gains)):
            if state.gains[candidate] > state.gains[best]:
                best = candidate
        _add_word(state, best, repeats, frequency, 1)
        moved += best != classes[word]
        classes[word] = best
    return moved


@routine
def _count_classes(neighbours: _Neighbours, word: int, classes: Ints, counts: Longs) -> None:
    for index in range(len(counts)):
        counts[index] = 0
    for entry in range(neighbours.words.offsets[word], neighbours.words.offsets[word + 1]):
        counts[classes[neighbours.words.values[entry]]] += neighbours.counts[entry]


@inline
def _add_word(
    state: _ClassCounts, word_class: int, repeats: int, frequency: int, sign: int
) -> None:
    for other in range(len(state.sizes)):
        state.pairs[word_class, other] += sign * state.after[other]
        state.pairs[other, word_class] += sign * state.before[other]
    state.pairs[word_class, word_class] += sign * repeats
    state.sizes[word_class] += sign * frequency


@routine
def _find_gains(state: _ClassCounts, repeats: int, frequency: int) -> None:
    """The log-likelihood that the moving word would add in each class."""
    pairs, sizes, after, before, gains, terms = state
    for word_class in range(len(sizes)):
        added = after[word_class] + before[word_class] + repeats
        gains[word_class] = _increase(terms, pairs[word_class, word_class], added)
        gains[word_class] -= 2 * _increase(terms, sizes[word_class], frequency)
    for other in range(len(sizes)):
        if after[other] or before[other]:
            for word_class in range(len(sizes)):
                if word_class != other:
                    gains[word_class] += _increase(terms, pairs[word_class, other], after[other])
                    gains[word_class] += _increase(terms, pairs[other, word_class], before[other])


@inline
def _increase(terms: Doubles, count: int, added: int) -> float:
    """How much n log n grows."""
    if count + added < len(terms):
        return terms[count + added] - terms[count]  # type: ignore[no-any-return]
    return (count + added) * math.log(count + added) - count * math.log(max(count, 1))
