"""Recovers the tokenised corpus of a model that does not store its text.

The rescorer's neighbour index has every target sentence, but of a source sentence only its set of
bigrams, less the corpus's commonest. The sentence is a walk that takes in all of those.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from motet_models.align.lexicon import Lexicon
from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.table import KEY, MISSING, VALUE
from motet_models.arrays.types import Ints, Longs
from motet_models.arrays.vocabulary import BEGIN, END
from motet_models.bundle import Bundle
from motet_models.casing import Truecaser
from motet_models.parts import BACKWARD_LEXICON, PHRASES, vocabularies
from motet_models.rescore.neighbours import NEIGHBOURS, NeighbourIndex
from motet_models.rules.table import Grammar, source_sides
from motet_shared.text.sentences import first_words

_COMMON_COST, _REPEAT_COST, _UNSEEN_TRIGRAM_COST = 1.0, 1.5, 0.3
_TRANSLATED_BONUS = 0.9
"""Taken off a common bigram's cost, times the probability of its second word."""
_MAX_STEPS = 3000
"""Past these, a sentence is given up."""
_WORD_BITS, _LOW_HALF = 21, 0xFFFF_FFFF

Bigram = tuple[int, int]


def recover_pairs(model: Bundle) -> Iterator[tuple[list[str], list[str]]]:
    """The source and target tokens of each pair that can be recovered. The target is truecased."""
    index, (source_words, target_words) = (
        model.load(NEIGHBOURS, NeighbourIndex),
        vocabularies(model),
    )
    walker, truecaser = _Walker(model, index), Truecaser.load(model)
    for row, bigrams in enumerate(_bigrams_by_sentence(index)):
        target = index.targets.row(row).tolist()
        if source := walker.cheapest_walk(bigrams, target):
            words = [target_words.words[word] for word in target]
            yield [source_words.words[word] for word in source], _cased(words, truecaser)


class _Walker:
    """Uniform-cost search. The phrase table settles word order, and IBM 1 the commonest words."""

    def __init__(self, model: Bundle, index: NeighbourIndex) -> None:
        common = _bigrams(index.terms[(index.terms > _LOW_HALF) & (index.holders.lengths == 0)])
        self._common = defaultdict[int, list[int]](list)
        for first, second in common:
            self._common[first].append(second)
        self._translations = _translations(model, [second for _, second in common])
        self._trigrams = _trigrams(model)

    def cheapest_walk(self, bigrams: Sequence[Bigram], target: Sequence[int]) -> tuple[int, ...]:
        own = defaultdict[int, list[tuple[int, int]]](list)
        for number, (first, second) in enumerate(bigrams):
            own[first].append((second, 1 << number))
        agenda: list[tuple[float, int, tuple[int, ...]]] = [
            (0.0, (1 << len(bigrams)) - 1, (BEGIN,))
        ]
        visited = set[tuple[int, tuple[int, ...]]]()
        while agenda and len(visited) < _MAX_STEPS:
            cost, unused, walk = heapq.heappop(agenda)
            if walk[-1] == END and not unused:
                return walk[1:-1]
            if (state := (unused, walk[-2:])) in visited:
                continue
            visited.add(state)
            moves = [
                (word, bit, 0 if bit & unused else _REPEAT_COST) for word, bit in own[walk[-1]]
            ]
            moves += [(word, 0, self._common_cost(word, target)) for word in self._common[walk[-1]]]
            for word, bit, step in moves:
                if len(own[walk[-1]]) > 1 and not self._is_in_a_phrase((*walk[-2:], word)):
                    step += _UNSEEN_TRIGRAM_COST
                heapq.heappush(agenda, (cost + step, unused & ~bit, (*walk, word)))
        return ()

    def _common_cost(self, word: int, target: Sequence[int]) -> float:
        given = self._translations[word]
        return _COMMON_COST - _TRANSLATED_BONUS * max(given.get(each, 0.0) for each in target)

    def _is_in_a_phrase(self, words: Sequence[int]) -> bool:
        if len(words) < 3 or not len(self._trigrams):
            return False
        key = (words[0] << _WORD_BITS | words[1]) << _WORD_BITS | words[2]
        return bool(self._trigrams[self._trigrams.searchsorted(key, "right") - 1] == key)


def _bigrams(keys: Longs) -> list[Bigram]:
    return [*zip(((keys >> 32) - 1).tolist(), (keys & _LOW_HALF).tolist(), strict=True)]


def _bigrams_by_sentence(index: NeighbourIndex) -> Iterator[list[Bigram]]:
    keys = index.terms[index.holders.owners]
    keys, rows = keys[keys > _LOW_HALF], index.holders.values[keys > _LOW_HALF]
    keys = keys[rows.argsort(kind="stable")]
    for start, end in pairwise(offsets_of(np.bincount(rows, minlength=len(index.sizes))).tolist()):
        yield _bigrams(keys[start:end])


def _translations(model: Bundle, words: Sequence[int]) -> dict[int, dict[int, float]]:
    """For each of these source words, its probability given each target word."""
    table = model.load(BACKWARD_LEXICON, Lexicon).probabilities
    table = table[(table[:, KEY] != MISSING) & np.isin(table[:, KEY] & _LOW_HALF, words)]
    probabilities = table[:, VALUE].astype(np.int32).view(np.float32).tolist()
    found = defaultdict[int, dict[int, float]](dict)
    for key, probability in zip(table[:, KEY].tolist(), probabilities, strict=True):
        found[key & _LOW_HALF][key >> 32] = probability
    return found


def _trigrams(model: Bundle) -> Longs:
    """The sorted keys of the trigrams in the phrase table's source sides."""
    table = model.load(PHRASES, Grammar).table
    rows: Ints = np.unique(table.rules["node"], return_index=True)[1].astype(np.int32)
    sources = source_sides(table._replace(rules=table.rules[rows]))
    words, owners = sources.values.astype(np.int64), sources.owners
    keys = (words[:-2] << _WORD_BITS | words[1:-1]) << _WORD_BITS | words[2:]
    return np.unique(keys[owners[:-2] == owners[2:]])


def _cased(words: list[str], truecaser: Truecaser | None) -> list[str]:
    if truecaser:
        words = truecaser.restore(words)
        for at in first_words(words):
            words[at] = words[at][0].upper() + words[at][1:]
    return words
