"""Spells a word that may be a name, and learns from the names that a corpus spells.

A name is spelt in Pinyin, but for the heads that say what it names: 海淀区 is Haidian District.
Heads are learnt from the corpus's own names, over a few that are built in for English.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple, Self

from motet_models.bundle import Bundle, Draft
from motet_models.names.lexicon import part_of_speech
from motet_shared.languages.surnames import CHINESE_SURNAMES, split_name

_HEADS = "name-heads"
_HAN = re.compile("[㐀-鿿]{2,}")
_LONGEST_NAME = 3
_LONGEST_HEAD = 4
_LEAST_NAMES = 2
"""A head has to follow so many different names."""
_LEAST_SHARE = 0.6
_ENGLISH_HEADS = (
    "省=province 市=city 县=county 区=district 镇=town 村=village 路=road 街=street 山=mountain "
    "河=river 湖=lake 岛=island 寺=temple 站=station 机场=airport 公园=park 广场=square "
    "大学=university 学院=college 医院=hospital 银行=bank 公司=company 集团=group 酒店=hotel"
)
_DIVISION = re.compile("..+?[省市县区镇](?=..)|.+")

Tokens = Sequence[str]


class NameOccurrence(NamedTuple):
    """A name whose Pinyin is in the translation of its sentence."""

    name: str
    spelling: str
    after: str
    """The rest of its token or else the next one, which may be a head."""
    spelt_after: tuple[str, ...]


def find_names(pairs: Iterable[tuple[Tokens, Tokens]]) -> list[NameOccurrence]:
    """The distinct sightings in pairs of Chinese words and lower-cased translations."""
    prefixes = cache(lambda word: tuple(_spelt_prefixes(word)))
    found: dict[NameOccurrence, None] = {}
    for chinese, translation in pairs:
        for at, word in enumerate(chinese):
            for length, spelling in prefixes(word):
                if spelling in translation:
                    after = word[length:] or "".join(chinese[at + 1 : at + 2])
                    start = translation.index(spelling) + 1
                    spelt_after = tuple(translation[start : start + _LONGEST_HEAD])
                    found[NameOccurrence(word[:length], spelling, after, spelt_after)] = None
    return list(found)


def save_heads(draft: Draft, occurrences: Iterable[NameOccurrence]) -> None:
    names: dict[str, dict[str, Tokens]] = defaultdict(dict)
    for occurrence in occurrences:
        names[occurrence.after][occurrence.name] = occurrence.spelt_after
    built_in = _ENGLISH_HEADS.split() if draft.card.pair.endswith("-en") else []
    heads = dict(entry.split("=") for entry in built_in)
    for head, followers in names.items():
        if (words := _usual_start(list(followers.values()))) and _is_noun(head):
            heads[head] = " ".join(words)
    draft.save(_HEADS, heads)


def _usual_start(texts: Sequence[Tokens]) -> list[str]:
    """The words that most of the texts begin with."""
    counts = Counter(text[0] for text in texts if text and text[0].isalpha())
    for word, count in counts.most_common(1):
        if count >= max(_LEAST_NAMES, _LEAST_SHARE * len(texts)):
            return [word, *_usual_start([text[1:] for text in texts if word in text[:1]])]
    return []


class NameTranslator(NamedTuple):
    heads: Mapping[str, str]

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        return cls(bundle.load(_HEADS, dict[str, str]) if _HEADS in bundle else {})

    def translate(self, word: str) -> str | None:
        """None if the word does not look like a name."""
        if not _HAN.fullmatch(word):
            return None
        kind = part_of_speech(word)
        surname, given = split_name(word)
        if kind.startswith("nr") and len(given) <= 2:
            surname = CHINESE_SURNAMES.get(surname) or _pinyin(surname)
            return f"{surname} {_pinyin(given)}".strip().title()
        parts = [part for name in _DIVISION.findall(word) for part in self._structure(name)]
        is_name = kind in ("ns", "nt") or parts[-1] in self.heads.values()
        return " ".join(parts).title() if is_name else None

    def _structure(self, word: str) -> list[str]:
        """A name of two characters or more, and then the longest head that fits."""
        for start in range(max(2, len(word) - _LONGEST_HEAD), len(word)):
            if word[start:] in self.heads:
                return [*_spelt(word[:start]), self.heads[word[start:]]]
        return _spelt(word)


def _spelt(name: str) -> list[str]:
    """Most names have two characters, and a longer run is several of them."""
    if len(name) <= _LONGEST_NAME:
        return [_pinyin(name)]
    return [_pinyin(name[:2]), *_spelt(name[2:])]


def _spelt_prefixes(word: str) -> Iterator[tuple[int, str]]:
    if _HAN.fullmatch(word):
        sounds = syllables(word)
        for length in range(2, min(len(word), _LONGEST_NAME) + 1):
            yield length, "".join(sounds[:length])


def _pinyin(name: str) -> str:
    return "".join(syllables(name))


def syllables(word: str) -> list[str]:
    from pypinyin import lazy_pinyin  # loads large tables

    return [syllable.replace("v", "u") for syllable in lazy_pinyin(word)]


def _is_noun(word: str) -> bool:
    return part_of_speech(word).startswith("n")
