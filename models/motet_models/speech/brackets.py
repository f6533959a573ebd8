"""Restores the brackets that a corpus puts around some phrases, such as a shop's branch."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from motet_models.speech.line import TranscriptLine

OPENING, CLOSING = "(（", ")）"
_LONGEST = 12


class Brackets:
    """A phrase is the word before the bracket or nothing, a tab, and the words inside."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = frozenset(phrases)
        self._lengths: dict[str, set[int]] = {}
        for phrase in self._phrases:
            inside = phrase.partition("\t")[2].split()
            self._lengths.setdefault(inside[0], set()).add(len(inside))

    def matches(self, words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """The start, the end and the phrase of each, with the longest first at each start."""
        for start, word in enumerate(words):
            if start and word in self._lengths:
                for end in sorted((start + each for each in self._lengths[word]), reverse=True):
                    found = _phrases(words, start, end) if end <= len(words) else ()
                    yield from ((start, end, each) for each in found if each in self._phrases)

    def spans(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The matches that do not touch an earlier one."""
        done = 0
        for start, end, _ in self.matches(words):
            if start > done:
                yield start, end
                done = end


def usual_brackets(lines: Sequence[TranscriptLine]) -> frozenset[str]:
    """The phrases that are in brackets more often than not, and were so at least twice."""
    spoken = [[word for word in line.words if word[0].isalnum()] for line in lines]
    bracketed = Counter(
        phrase
        for line, words in zip(lines, spoken, strict=True)
        if len(words) < len(line.words) - 1
        for span in _bracketed(line.words)
        for phrase in _phrases(words, *span)
    )
    brackets = Brackets(phrase for phrase, count in bracketed.items() if count > 1)
    seen = Counter(phrase for words in spoken for _, _, phrase in brackets.matches(words))
    return frozenset(phrase for phrase, count in seen.items() if 2 * bracketed[phrase] > count)


def _bracketed(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Counts only the words that are spoken."""
    position = start = 0
    for word in words:
        position += word[0].isalnum()
        if word in OPENING:
            start = position
        elif word in CLOSING:
            if start and 0 < position - start <= _LONGEST:
                yield start, position
            start = 0


def _phrases(words: Sequence[str], start: int, end: int) -> tuple[str, str]:
    inside = " ".join(words[start:end])
    return f"{words[start - 1]}\t{inside}", f"\t{inside}"
