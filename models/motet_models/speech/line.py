"""One line of recogniser output, edited step by step."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from re import Match
from typing import NamedTuple

from motet_shared.languages.base import LETTER, UNSPACED, Language
from motet_shared.speech import Change, CleaningStep
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.punctuation import CLAUSE_ENDS, SENTENCE_ENDS

MARKS = SENTENCE_ENDS | CLAUSE_ENDS

# A link, a time or a contraction is one word, and so is each character of an unspaced script.
_JOINT = r"(?:[[!-~’]--[\p{Alnum},\"()]]{1,3}|(?<=\d),(?=\d))"
_WORD = LazyPattern(
    rf"(\s*+)([A-Za-z]++(?= |$)|[一-鿿]|{LETTER}++(?:{_JOINT}{LETTER}++)*+"
    rf"|(?={UNSPACED})\X|\.\.++|\S)"
)
_UNSPACED = LazyPattern(UNSPACED)


def fold_case(word: str) -> str:
    return word.lower().replace("’", "'")


class Edit(NamedTuple):
    """Replaces words `start:end` by `words`."""

    start: int
    end: int
    words: Sequence[str] = ()


class TranscriptLine:
    def __init__(self, text: str, language: Language) -> None:
        self.language = language
        found = _WORD.compiled.findall(text.rstrip())
        self._spaces = [space for space, _ in found]
        self.written: list[str] = [word for _, word in found]
        self.words = [*map(fold_case, self.written)]
        """In lower case, as the models know them."""
        self.is_typed = self.is_punctuated
        """Whether it came punctuated, as typed text does."""
        self.changes: list[Change] = []

    @property
    def text(self) -> str:
        return self.excerpt(0, len(self.words))

    @property
    def is_punctuated(self) -> bool:
        return not MARKS.isdisjoint(self.words)

    def excerpt(self, start: int, end: int) -> str:
        return "".join(map(str.__add__, self._spaces[start:end], self.written[start:end])).lstrip()

    def find(self, pattern: LazyPattern) -> Iterator[tuple[int, int, Match[str]]]:
        """Each match that covers whole words, after its start and end in words."""
        gap = " " * self.language.spaced
        starts: list[int] = []
        for match in pattern.compiled.finditer(gap.join(self.words)):
            starts = starts or [0, *accumulate(len(word + gap) for word in self.words)]
            start, end = bisect_left(starts, match.start()), bisect_left(starts, match.end())
            if starts[start] == match.start() and starts[end] == match.end() + len(gap):
                yield start, end, match

    def apply(self, step: CleaningStep, edits: Iterable[Edit]) -> None:
        """Applies edits, which must be in order and not overlap, and records each as a change."""
        spaces: list[str] = []
        written: list[str] = []
        done = 0
        for start, end, words in edits:
            spaces += self._spaces[done:start]
            written += self.written[done:start]
            between = [*map(self._space, words, words[1:])]
            if words:
                follows_word = written and written[-1] not in MARKS
                spaces += [
                    self._space(written[-1], words[0]) if follows_word else self._spaces[start],
                    *between,
                ]
                written += words
            after = "".join(map(str.__add__, ["", *between], words))
            self.changes.append(Change(step, self.excerpt(start, end), after))
            done = end
        if done:
            self._spaces = spaces + self._spaces[done:]
            self.written = written + self.written[done:]
            self.words = [*map(fold_case, self.written)]

    def _space(self, left: str, right: str) -> str:
        if right in MARKS or right == ")" or left in ("¿", "¡", "("):
            return ""
        joins = not self.language.spaced and _UNSPACED.compiled.search(left[-1] + right[0])
        return "" if joins else " "
