"""Translations from outside the corpus, for the words that it has rarely or never."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from motet_models.dictionary.cedict import Entry, read_cedict
from motet_shared.languages import language, parse_pair

DICTIONARY, PINYIN, LINKED = ORIGINS = ("dictionary", "pinyin", "linked")
"""Each is also the name of the feature that counts its rules."""

RARE = 3
"""A word seen more often is left to the corpus."""
MAX_OPTIONS = 3
_MAX_CHARACTERS = 4


class Option(NamedTuple):
    source: str
    target: list[str]
    """In its own case."""
    origin: str
    rank: int = 0


def outside_options(pair: str, counts: Counter[str], use_dictionary: bool) -> list[Option]:
    """Options for rare and unseen words. `counts` are those of the corpus's source words."""
    source, target = map(language, parse_pair(pair))
    options: list[Option] = []
    ordinary: set[str] = set()
    if use_dictionary and pair == "zh-en":
        found = [entry for entry in _short_entries() if counts[entry.word] <= RARE]
        ordinary = {word for word, glosses, is_name in found if glosses and not is_name}
        options += _into_english(found)
    elif use_dictionary and pair == "en-zh":
        options += _into_chinese(_short_entries(), counts)
    if "Latin" in target.scripts:
        for word, count in counts.items():
            if count <= RARE and word not in ordinary and (name := source.romanise(word)):
                options.append(Option(word, [name], PINYIN))
    return options


def _short_entries() -> Iterator[Entry]:
    return (entry for entry in read_cedict() if len(entry.word) <= _MAX_CHARACTERS)


def _into_english(found: Iterable[Entry]) -> Iterator[Option]:
    english = language("en")
    for word, glosses, _ in found:
        for rank, gloss in enumerate(glosses[:MAX_OPTIONS]):
            tokens = gloss.split()
            if "'" in gloss:
                tokens = [token for _, token in english.target_tokens(gloss)]
            yield Option(word, tokens, DICTIONARY, rank)


def _into_chinese(found: Iterable[Entry], counts: Counter[str]) -> Iterator[Option]:
    """Inverts the dictionary, preferring early senses and words of two characters."""
    words = defaultdict(list)
    for word, glosses, _ in found:
        for sense, gloss in enumerate(map(str.lower, glosses)):
            if " " not in gloss and counts[gloss] <= RARE:
                words[gloss].append((sense + 2 * (len(word) == 1), len(word), word))
    for gloss, ranked in words.items():
        for rank, (*_, word) in enumerate(sorted(ranked)[: 2 * MAX_OPTIONS]):
            yield Option(gloss, list(word), DICTIONARY, rank)
