"""What Motet knows of how a language is spoken. Each language's file fills in this one record."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from motet_shared.numerals.values import SpokenNumber
from motet_shared.text.patterns import LazyPattern

NEVER = LazyPattern("(?!)")


class Sounds(NamedTuple):
    """Which spellings sound alike, in a language with an alphabet."""

    respellings: Sequence[tuple[str, str]]
    """Patterns and replacements, which in turn make a word one letter for each sound."""
    alike: Mapping[str, float]
    """What it costs to hear one of these sounds as another. Any other mistake costs 1."""
    faint: Mapping[str, float]
    """What it costs to miss or add one of these."""


@dataclass(frozen=True)
class SpeechRules:
    """Patterns match lower-case words, with one space between them if the language has spaces."""

    hesitations: LazyPattern = NEVER
    fillers: tuple[tuple[str, ...], ...] = ()
    """Hesitations that are also words. The language model decides."""
    repeats: LazyPattern = NEVER
    """Words that are said again at once, and can go."""
    doubtful_repeats: LazyPattern = NEVER
    """Those that may be meant. The language model decides."""
    variants: Sequence[tuple[LazyPattern, str]] = ()
    questions: LazyPattern = NEVER
    """Matches from the start of a sentence that can only be a question."""
    openers: Mapping[str, str] = field(default_factory=dict)
    """The mark that begins a sentence, by the mark that ends it."""

    numerals: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    """Repair leaves these and the numerals alone."""
    sounds: Sounds | None = None
    blurred_pinyin: Sequence[tuple[str, str]] = ()
    """Patterns and replacements that turn a syllable into one that is easily heard for it."""

    find_numbers: Callable[[Sequence[str]], Iterable[SpokenNumber]] = lambda _words: ()
    """The numbers among some words, in order."""
    spell_number: Callable[[str], Sequence[str]] = lambda word: (word,)
    """The words that a recogniser would write for a word with digits."""


def words_pattern(pattern: str) -> LazyPattern:
    """For a language with spaces: matches whole words only."""
    return LazyPattern(rf"(?<!\S)(?:{pattern})(?!\S)")
