"""The channel model for Chinese: characters with the same or similar Pinyin, and missed ones."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from msgspec import Struct

from motet_models.speech.channel import EditCosts, EditKind
from motet_models.speech.lattice import Arc
from motet_models.speech.rules import SpeechRules

_MIN_COUNT = 3
_MAX_MIDDLES = 3

_COSTS: EditCosts = {
    EditKind.REPLACE_SUSPECT: (3.0, 2.0, 0.5),
    EditKind.REPLACE_SOUND: (6.0, 2.0, 0.5),
    EditKind.INSERT: (7.5, 0.0, 0.0),
    EditKind.DROP_FILLER: (3.0, 2.0, 0.0),
    EditKind.DROP_REPEAT: (3.0, 0.0, 0.0),
    EditKind.CONFUSION: (1.0, 1.0, 0.0),
}


class PinyinTable(Struct, frozen=True):
    syllables: dict[str, str]
    """The characters of each toneless syllable."""
    middles: dict[str, str]
    """For a pair of characters, those that occur between them more often than the pair does."""


class HomophoneChannel:
    """An arc's features are whether the sound differs, and how rare the heard character is."""

    costs = _COSTS
    """Until tuning replaces them."""

    def __init__(
        self, vocabulary: Sequence[str], characters: PinyinTable, rules: SpeechRules
    ) -> None:
        """The vocabulary lists its commonest characters first."""
        self._middles = characters.middles
        self._ranks = {word: rank for rank, word in enumerate(vocabulary, 1)}
        self._rules = rules
        self._sounds: dict[str, list[str]] = {}
        self._known: dict[str, list[str]] = {}
        for syllable, alike in characters.syllables.items():
            known = filter(self._ranks.__contains__, alike)
            self._known[syllable] = sorted(known, key=self._ranks.__getitem__)
            for character in alike:
                self._sounds.setdefault(character, []).append(syllable)

    def suspects(self, words: Sequence[str]) -> list[bool]:
        """For each character, whether it is no part of a longer word."""
        return [len(word) == 1 for word in self._segment(words) for _ in word]

    def word_arcs(self, word: str, suspect: bool) -> Iterator[Arc]:
        yield Arc(1, (word,))
        sounds = self._sounds.get(word, [])
        similar = {
            re.sub(heard, said, sound)
            for sound in sounds
            for heard, said in self._rules.pinyin_confusions
        }
        others = {
            other: 1.0 for sound in sorted(similar) for other in self._known.get(sound, [])[:5]
        }
        others |= {other: 0.0 for sound in sounds for other in self._known[sound][:20]}
        rarity = math.log(self._ranks.get(word, len(self._ranks)))
        kind = EditKind.REPLACE_SUSPECT if suspect else EditKind.REPLACE_SOUND
        for other, differs in others.items():
            if other != word and not {word, other} <= self._rules.numerals:
                yield Arc(1, (other,), kind, (differs, rarity))

    def pair_arcs(self, first: str, second: str) -> Iterator[Arc]:
        for missed in self._middles.get(first + second, ""):
            yield Arc(1, (first, missed), EditKind.INSERT)

    def joined(self, words: Sequence[str]) -> list[bool]:
        """For each character, whether it continues a word, as 额 does in 余额."""
        return [at > 0 for word in self._segment(words) for at in range(len(word))]

    def _segment(self, characters: Sequence[str]) -> list[str]:
        import rjieba

        text = "".join([each if each in self._sounds else "，" for each in characters])
        words: list[str] = rjieba.cut(text, False)
        return words


def build_pinyin_table(lines: Sequence[Sequence[str]], rules: SpeechRules) -> PinyinTable:
    text = "\n".join("".join([word if len(word) == 1 else "\n" for word in line]) for line in lines)
    pairs, triples = Counter(pairwise(text)), Counter(zip(text, text[1:], text[2:], strict=False))
    unsafe = rules.numerals | rules.negations | {"\n"}
    middles: dict[str, str] = {}
    for (left, middle, right), count in triples.most_common():
        if count < _MIN_COUNT:
            break
        if count > pairs[left, right] and middle not in unsafe and "\n" not in (left, right):
            middles[left + right] = (middles.get(left + right, "") + middle)[:_MAX_MIDDLES]
    return PinyinTable(_syllables({*text}), middles)


def _syllables(seen: set[str]) -> dict[str, str]:
    """Groups by syllable the characters seen, and all in GB 2312, which are in common use."""
    from pypinyin import Style, pinyin

    codes = b"".join(map(bytes, product(range(0xB0, 0xF8), range(0xA1, 0xFF))))
    syllables: dict[str, str] = {}
    for character in sorted(seen.union(codes.decode("gb2312", "ignore"))):
        for sounds in pinyin(character, Style.NORMAL, heteronym=True, errors="ignore"):
            for sound in sounds[:2]:
                syllables[sound] = syllables.get(sound, "") + character
    return syllables
