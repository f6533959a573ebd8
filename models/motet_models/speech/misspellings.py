"""The channel for a language with an alphabet: words that sound and look like the one heard."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nsmallest

from rapidfuzz.distance import Levenshtein

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.speech.channel import Kind, Prices
from motet_models.speech.lattice import Arc
from motet_models.speech.rules import Sounds, SpeechRules
from motet_models.speech.spelling import LONGEST_WORD, SoundIndex

_SPELLED = re.compile(rf"[a-z][a-z'\-]{{0,{LONGEST_WORD}}}")

_PRICES: Prices = {
    Kind.KEEP_UNKNOWN: (0.0, 0.5, 0.0),
    Kind.REPLACE_SUSPECT: (1.0, 3.0, 1.5),
    Kind.REPLACE_SOUND: (4.0, 3.0, 1.5),
    Kind.SPLIT: (1.0, 3.0, 1.5),
    Kind.JOIN: (2.0, 3.0, 1.5),
    Kind.DROP_FILLER: (8.0, 1.0, 0.0),
    Kind.DROP_REPEAT: (3.0, 0.0, 0.0),
    Kind.CONFUSION: (2.0, 1.0, 0.0),
}


class Misspellings:
    """An arc's amounts are its distances in sound and spelling."""

    prices = _PRICES

    def __init__(
        self, vocabulary: Sequence[str], real: Vocabulary, sounds: Sounds, rules: SpeechRules
    ) -> None:
        """The vocabulary lists its commonest words first. Others may be `real` all the same."""
        words = [word for word in vocabulary if _SPELLED.fullmatch(word)]
        self._ranks = {word: rank for rank, word in enumerate(words, 1)}
        self._real = real
        self._negations = rules.negations
        self._index = SoundIndex(words, sounds)
        self._hyphenated = {word.replace("-", ""): word for word in words if "-" in word}
        self._near = lru_cache(1 << 14)(self._find_near)

    def suspects(self, words: Sequence[str]) -> list[bool]:
        return [*map(self._is_unknown, words)]

    def readings(self, word: str, suspect: bool) -> Iterator[Arc]:
        if suspect:
            yield Arc(1, (word,), Kind.KEEP_UNKNOWN, (len(word), 0))
            for other, amounts in self._near(word, min(0.6 + 0.2 * len(word), 2.2), 16):
                yield Arc(1, (other,), Kind.REPLACE_SUSPECT, amounts)
            yield from self._splits(word)
            return
        yield Arc(1, (word,))
        if _SPELLED.fullmatch(word):
            for other, amounts in self._near(word, 1.0, 10):
                if other != word and other not in self._negations:
                    yield Arc(1, (other,), Kind.REPLACE_SOUND, amounts)
            yield from self._splits(word, budget=0)

    def pair_readings(self, first: str, second: str) -> Iterator[Arc]:
        word = first + second
        if not _SPELLED.fullmatch(word):
            return
        if self._is_unknown(first) or self._is_unknown(second):
            for other, amounts in self._near(word, min(0.2 * len(word), 1.5), 6):
                yield Arc(2, (other,), Kind.JOIN, amounts)
            return
        for other in (word, self._hyphenated.get(word, "")):
            if other in self._ranks and other not in self._negations:
                yield Arc(2, (other,), Kind.JOIN)

    def is_doubled(self, word: str) -> bool:
        return False

    def _splits(self, word: str, budget: float = 0.8) -> Iterator[Arc]:
        """Two words run together, of which at least one is spelt right."""
        for cut in range(1, len(word)):
            left, right = word[:cut], word[cut:]
            if left in self._ranks and right in self._ranks:
                if budget or self._negations.isdisjoint((left, right)):
                    yield Arc(1, (left, right), Kind.SPLIT, (0, 0) if budget else (1, 0))
            elif budget and min(cut, len(right)) > 2:
                if left in self._ranks:
                    for other, amounts in self._near(right, budget, 3):
                        yield Arc(1, (left, other), Kind.SPLIT, amounts)
                elif right in self._ranks:
                    for other, amounts in self._near(left, budget, 3):
                        yield Arc(1, (other, right), Kind.SPLIT, amounts)

    def _is_unknown(self, word: str) -> bool:
        stem = word.removesuffix("'s")
        known = word in self._ranks or stem in self._ranks or stem in self._real or "-" in word
        return not known and bool(_SPELLED.fullmatch(word))

    def _find_near(
        self, word: str, budget: float, count: int
    ) -> list[tuple[str, tuple[float, float]]]:
        found = [
            (other, (sound, float(Levenshtein.distance(word, other))))
            for other, sound in self._index.near(word, budget)
        ]
        return nsmallest(
            count, found, lambda one: 3 * one[1][0] + one[1][1] + math.log(self._ranks[one[0]])
        )
