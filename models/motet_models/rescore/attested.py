"""The corpus's own translations of a sentence, found in the index of its neighbours.

That index has no source sentences, only which of them have each word and pair of words. Two
sentences with the same such terms are taken to be the same.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import extend_hash, pack, wrapping
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, span_of
from motet_models.arrays.table import MISSING, Table, lookup, new_table, set_default
from motet_models.arrays.types import Flags, Ints, Longs, frozen
from motet_models.arrays.vocabulary import BEGIN, END, UNKNOWN
from motet_models.bundle import Bundle
from motet_models.parts import vocabularies
from motet_models.rescore.neighbours import NEIGHBOURS, NeighbourIndex

_MOST_COPIES = 200
"""Of one sentence, no more are read."""


class SameSources(NamedTuple):
    firsts: Table
    """From the hash of a set of terms to the first sentence that has just those."""
    following: Ints
    """For each sentence, the next one with the same terms, or MISSING."""


class AttestedTranslations:
    def __init__(self, bundle: Bundle) -> None:
        self._index = bundle.load(NEIGHBOURS, NeighbourIndex)
        self._source_words, self._target_words = vocabularies(bundle)
        self._same = frozen(_same_sources(self._index.holders, len(self._index.sizes)))
        self._is_word = frozen(np.array([each[-1].isalnum() for each in self._source_words.words]))

    def find(self, sentences: Sequence[Sequence[str]]) -> dict[int, list[tuple[str, ...]]]:
        """By a sentence's place, its translation in each pair that has it. Most have none."""
        index, source = self._index, self._source_words.encode(sentences)
        firsts = _first_rows(
            index.terms, index.holders.offsets, self._same.firsts, self._is_word, source
        )
        return {at: self._targets(row) for at, row in enumerate(firsts.tolist()) if row != MISSING}

    def _targets(self, row: int) -> list[tuple[str, ...]]:
        rows: list[int] = []
        while row != MISSING and len(rows) < _MOST_COPIES:
            rows.append(row)
            row = int(self._same.following[row])
        return self._target_words.decode(self._index.targets.take(rows))


@kernel
def _same_sources(holders: Ragged, sentence_count: int) -> SameSources:
    sums = np.zeros(sentence_count, np.int64)
    for term in range(len(holders.offsets) - 1):
        start, end = span_of(holders, term)
        for holder in holders.values[start:end]:
            sums[holder] = _with_term(sums[holder], term)
    firsts, following = new_table(sentence_count), np.full(sentence_count, MISSING, np.int32)
    for sentence in range(sentence_count):
        first = set_default(firsts, extend_hash(0, sums[sentence]), sentence)
        if first != sentence:
            following[sentence], following[first] = following[first], sentence
    return SameSources(firsts, following)


@kernel
def _first_rows(
    terms: Longs, offsets: Longs, firsts: Table, is_word: Flags, source: Ragged
) -> Ints:
    rows = np.full(len(source.offsets) - 1, MISSING, np.int32)
    kept = np.empty(2 * len(source.values) + 1, np.int64)
    for sentence in range(len(rows)):
        start, end = span_of(source, sentence)
        count = _kept_terms(terms, offsets, is_word, source.values[start:end], kept)
        total = 0
        for at in range(count):
            is_new = True
            for earlier in range(at):
                is_new &= kept[earlier] != kept[at]
            total = _with_term(total, kept[at]) if is_new else total
        rows[sentence] = lookup(firsts, extend_hash(0, total)) if count else MISSING
    return rows


@inline
def _kept_terms(terms: Longs, offsets: Longs, is_word: Flags, words: Ints, kept: Longs) -> int:
    """Lists the terms that are not too common to have holders, or none if they cannot tell.

    They cannot if the corpus lacks a term, or a word is only in common ones and could be another.
    """
    count, is_told = 0, True
    for place in range(len(words) + 1):
        before = words[place - 1] + 0 if place else BEGIN
        word = words[place] + 0 if place < len(words) else END
        pair, single = _number(terms, pack(before + 1, word)), _number(terms, word)
        if pair == MISSING or word == UNKNOWN:
            return 0
        has_pair = offsets[pair] < offsets[pair + 1]
        has_single = single != MISSING and offsets[single] < offsets[single + 1]
        if not (is_told or has_pair):
            return 0
        is_told = has_pair or has_single or not is_word[word]
        if has_pair:
            kept[count], count = pair, count + 1
        if has_single:
            kept[count], count = single, count + 1
    return count


@inline
def _with_term(total: int, term: int) -> int:
    """The hash of a set, which does not depend on the order of its terms."""
    return wrapping(extend_hash(extend_hash(0, term), term), 1, total)


@inline
def _number(terms: Longs, key: int) -> int:
    low, high = 0, len(terms)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if terms[middle] < key else (low, middle)
    return low if low < len(terms) and terms[low] == key else MISSING
