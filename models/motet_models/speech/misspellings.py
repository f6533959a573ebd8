"""The channel model for an alphabet: words that sound and look like the one recognised."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nsmallest

from rapidfuzz.distance import Levenshtein

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.speech.channel import EditCosts, EditKind
from motet_models.speech.lattice import Arc
from motet_models.speech.phonetic_index import LONGEST_WORD, PhoneticIndex
from motet_models.speech.rules import Phonetics, SpeechRules

_SPELLED = re.compile(rf"[a-z][a-z'\-]{{0,{LONGEST_WORD}}}")

_COSTS: EditCosts = {
    EditKind.KEEP_UNKNOWN: (0.0, 0.5, 0.0),
    EditKind.REPLACE_SUSPECT: (1.0, 3.0, 1.5),
    EditKind.REPLACE_SOUND: (4.0, 3.0, 1.5),
    EditKind.SPLIT: (1.0, 3.0, 1.5),
    EditKind.JOIN: (2.0, 3.0, 1.5),
    EditKind.DROP_FILLER: (8.0, 1.0, 0.0),
    EditKind.DROP_REPEAT: (3.0, 0.0, 0.0),
    EditKind.CONFUSION: (2.0, 1.0, 0.0),
}


class SpellingChannel:
    """An arc's features are its edit distances in sound and in spelling."""

    costs = _COSTS

    def __init__(
        self, vocabulary: Sequence[str], real: Vocabulary, phonetics: Phonetics, rules: SpeechRules
    ) -> None:
        """Candidates come from `vocabulary`, commonest first. Words in `real` are not suspect."""
        words = [word for word in vocabulary if _SPELLED.fullmatch(word)]
        self._ranks = {word: rank for rank, word in enumerate(words, 1)}
        self._real = real
        self._negations = rules.negations
        self._index = PhoneticIndex(words, phonetics)
        self._hyphenated = {word.replace("-", ""): word for word in words if "-" in word}
        self._near = lru_cache(1 << 14)(self._find_near)

    def suspects(self, words: Sequence[str]) -> list[bool]:
        return [*map(self._is_unknown, words)]

    def word_arcs(self, word: str, suspect: bool) -> Iterator[Arc]:
        if suspect:
            yield Arc(1, (word,), EditKind.KEEP_UNKNOWN, (len(word), 0))
            for other, features in self._near(word, min(0.6 + 0.2 * len(word), 2.2), 16):
                yield Arc(1, (other,), EditKind.REPLACE_SUSPECT, features)
            yield from self._splits(word)
            return
        yield Arc(1, (word,))
        if _SPELLED.fullmatch(word):
            for other, features in self._near(word, 1.0, 10):
                if other != word and other not in self._negations:
                    yield Arc(1, (other,), EditKind.REPLACE_SOUND, features)
            yield from self._splits(word, budget=0)

    def pair_arcs(self, first: str, second: str) -> Iterator[Arc]:
        word = first + second
        if not _SPELLED.fullmatch(word):
            return
        if self._is_unknown(first) or self._is_unknown(second):
            for other, features in self._near(word, min(0.2 * len(word), 1.5), 6):
                yield Arc(2, (other,), EditKind.JOIN, features)
            return
        for other in (word, self._hyphenated.get(word, "")):
            if other in self._ranks and other not in self._negations:
                yield Arc(2, (other,), EditKind.JOIN)

    def joined(self, words: Sequence[str]) -> list[bool]:
        return [False] * len(words)

    def _splits(self, word: str, budget: float = 0.8) -> Iterator[Arc]:
        """Two words run together, of which at least one is spelt right."""
        for cut in range(1, len(word)):
            left, right = word[:cut], word[cut:]
            if left in self._ranks and right in self._ranks:
                if budget or self._negations.isdisjoint((left, right)):
                    yield Arc(1, (left, right), EditKind.SPLIT, (0, 0) if budget else (1, 0))
            elif budget and min(cut, len(right)) > 2:
                if left in self._ranks:
                    for other, features in self._near(right, budget, 3):
                        yield Arc(1, (left, other), EditKind.SPLIT, features)
                elif right in self._ranks:
                    for other, features in self._near(left, budget, 3):
                        yield Arc(1, (other, right), EditKind.SPLIT, features)

    def _is_unknown(self, word: str) -> bool:
        stem = word.removesuffix("'s")
        known = word in self._ranks or stem in self._ranks or stem in self._real or "-" in word
        return not known and bool(_SPELLED.fullmatch(word))

    def _find_near(
        self, word: str, budget: float, count: int
    ) -> list[tuple[str, tuple[float, float]]]:
        near = self._index.near(word, budget)
        found = [(other, (sound, Levenshtein.distance(word, other))) for other, sound in near]
        return nsmallest(
            count, found, lambda one: 3 * one[1][0] + one[1][1] + math.log(self._ranks[one[0]])
        )
