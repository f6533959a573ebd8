"""Labels the names of a Chinese sentence by its translation: its capitals, and their Pinyin."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from motet_models.names.lexicon import (
    HEAD_KINDS,
    ORGANISATION,
    ORGANISATION_HEADS,
    PERSON,
    PLACE,
    PLACE_HEADS,
    Lexicon,
)
from motet_models.names.translation import syllables
from motet_shared.languages.surnames import CHINESE_SURNAMES, split_name
from motet_shared.symbols import is_placeholder
from motet_shared.text.spans import MASK

_LONGEST_NOUN = 10
_LONGEST_SPELT = 4
_REST = re.compile(r"[^\W\d的了是在有和与或到去吗呢我你他她这那很都就]{0,9}")
"""What may be the rest of a name."""
_HEADS = PLACE_HEADS | ORGANISATION_HEADS
_TITLES = frozenset(("Mr", "Mrs", "Ms", "Miss", "Dr", "Professor"))
_CALENDAR = re.compile(
    "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|(?:Jan|Febr)uary|March|April|May|June|July|August"
    "|(?:Septem|Octo|Novem|Decem)ber"
)
_SENTENCE_ENDS = frozenset('.?!:"“')

Tokens = Sequence[str]


class Name(NamedTuple):
    """The characters `start:end` of a text."""

    start: int
    end: int
    kind: str


class LabelledText(NamedTuple):
    text: str
    """Without spaces, and with a MASK for each placeholder."""
    names: tuple[Name, ...] = ()

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end, _ in self.names]


def unspaced(tokens: Tokens) -> str:
    return "".join(MASK if is_placeholder(token) else token for token in tokens)


class NameLabeller(NamedTuple):
    lexicon: Lexicon
    ordinary: Container[str]
    """The words that the translations mostly have without a capital."""
    proper: Container[str]
    """Those that they mostly have with one, in lower case. A careless line may omit it."""

    def label(self, chinese: Tokens, translation: Tokens) -> LabelledText | None:
        """None if a capital is left unexplained, since the text may then have a further name."""
        text, runs = unspaced(chinese), [*self._capitalised_runs(translation)]
        if not runs:
            return LabelledText(text)
        names, explained, done = list[Name](), set[str](), 0
        for name, words in self._matches(chinese, text, {word for run in runs for word in run}):
            explained.update(words)
            if name.end <= done or not name.kind:
                continue
            rest = [run[run.index(words[-1]) + 1 :] for run in runs if words[-1] in run]
            if any(rest) and (headed := _with_head(text, name, max(rest, key=len)[-1])):
                name = headed
                explained.update(*rest)
            if names and _continues(names[-1], name, text):
                name = name._replace(start=names.pop().start)
            names.append(name)
            done = name.end
        is_complete = all(word in explained for run in runs for word in run)
        return LabelledText(text, tuple(names)) if is_complete else None

    def _capitalised_runs(self, translation: Tokens) -> Iterator[list[str]]:
        """In lower case. A capital that starts a sentence counts only on a word that needs it."""
        run: list[str] = []
        for before, word in zip((".", *translation), (*translation, ""), strict=True):
            is_capitalised = (word[:1].isupper() and not word.isupper()) or word in self.proper
            if is_capitalised and not (
                (before in _SENTENCE_ENDS and word.lower() in self.ordinary)
                or word.rstrip(".").title() in _TITLES
                or _CALENDAR.fullmatch(word.title())
            ):
                run.append(word.lower().replace("'", ""))
            elif run:
                yield run
                run = []

    def _matches(
        self, chinese: Tokens, text: str, capitals: Container[str]
    ) -> Iterator[tuple[Name, list[str]]]:
        """From left to right, the longest strings that spell capitalised words, and those words."""
        sounds = [sound for token in chinese for sound in _sounds(token)]
        start = 0
        while start < len(text):
            if found := self._listed(text, start, capitals) or _spelt(
                text, sounds, start, capitals
            ):
                yield found
            start = found[0].end if found else start + 1

    def _listed(
        self, text: str, start: int, capitals: Container[str]
    ) -> tuple[Name, list[str]] | None:
        for end in range(min(start + _LONGEST_NOUN, len(text)), start + 1, -1):
            if noun := self.lexicon.get(text[start:end]):
                words = noun.spelling.lower().replace("'", "").replace(" of ", " ").split()
                if words[0] in capitals:
                    return Name(start, end, noun.kind), [one for one in words if one in capitals]
        return None


def _spelt(
    text: str, sounds: Tokens, start: int, capitals: Container[str]
) -> tuple[Name, list[str]] | None:
    """A surname and a given name, or else one word of Pinyin, which is usually a place."""
    surname, _ = split_name(text[start : start + 2])
    latin, middle = CHINESE_SURNAMES.get(surname, "").lower(), start + len(surname)
    for end in (middle + 2, middle + 1) if latin in capitals else ():
        if end <= len(text) and (given := "".join(sounds[middle:end])) in capitals:
            return Name(start, end, PERSON), [latin, given]
    spellings = [*enumerate(accumulate(sounds[start : start + _LONGEST_SPELT]), start + 1)]
    for end, spelling in reversed(spellings[1:]):
        if spelling in capitals:
            return Name(start, end, HEAD_KINDS.get(text[end - 1], PLACE)), [spelling]
    return None


def _with_head(text: str, name: Name, last_word: str) -> Name | None:
    """The name up to the head that its translation ends in, or else up to the nearest."""
    rest = match[0] if (match := _REST.match(text, name.end)) else ""
    found = [
        (not english.endswith(last_word), rest.index(head), -len(head), head)
        for head, english in _HEADS.items()
        if head in rest
    ]
    if not found:
        return None
    _, start, _, head = min(found)
    return Name(name.start, name.end + start + len(head), HEAD_KINDS[head])


def _continues(first: Name, second: Name, text: str) -> bool:
    """Whether they are the parts of one person's name, or an organisation and its place."""
    between = text[first.end : second.start]
    if second.kind == ORGANISATION:
        return not between and first.kind != ORGANISATION
    return first.kind == PERSON and (between == "·" or (not between and second.kind == PERSON))


@lru_cache(1 << 16)
def _sounds(token: str) -> Sequence[str]:
    """One for each character of `unspaced`."""
    text = unspaced([token])
    sounds = syllables(text) if not text.isascii() else ()
    return sounds if len(sounds) == len(text) else "?" * len(text)
