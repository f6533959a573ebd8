"""The form of a language's rules for recogniser output. The normalizer holds the rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from motet_shared.meaning.facts import MeaningRules
from motet_shared.numerals.values import SpokenNumber
from motet_shared.text.patterns import LazyPattern

NEVER = LazyPattern("(?!)")


class Phonetics(NamedTuple):
    """Which spellings sound alike, in a language with an alphabet."""

    graphemes: Mapping[str, str]
    """Patterns, tried in order at each point of a word, and one letter for the sound of each."""
    substitution_costs: Mapping[str, float]
    """The cost of confusing two sounds of a group, in nats. A space is a sound too."""
    deletion_costs: Mapping[str, float]
    """The cost of dropping a sound of a group."""


@dataclass(frozen=True)
class SpeechRules:
    """Patterns match lower-case words, with one space between them if the language has spaces."""

    hesitations: LazyPattern = NEVER
    fillers: tuple[tuple[str, ...], ...] = ()
    """Hesitations that are also words. The language model decides."""
    repeats: LazyPattern = NEVER
    """Words that are repeated at once, and can be dropped."""
    ambiguous_repeats: LazyPattern = NEVER
    """Repeats that may be deliberate. The language model decides."""
    variants: Sequence[tuple[LazyPattern, str]] = ()
    """Patterns, each with a template for the word that replaces its match."""
    questions: LazyPattern = NEVER
    """Matches from the start of a sentence that can only be a question."""
    openers: Mapping[str, str] = field(default_factory=dict)
    """The mark that begins a sentence, by the mark that ends it."""

    numerals: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    """Repair leaves these and the numerals alone."""
    units: frozenset[str] = frozenset()
    """Repair leaves these alone too, after a numeral or a quantifier."""
    quantifiers: frozenset[str] = frozenset()
    meaning: MeaningRules | None = None
    """Finds the negations, numbers and key terms, which no repair may change."""
    negative_affixes: LazyPattern = NEVER
    idle_negators: LazyPattern = NEVER
    """Negators with nothing to negate, which must have been misheard."""
    garbled_numbers: LazyPattern = NEVER
    """A word inside a number that can only be a misheard part of it, as in 一拜五十."""
    phonetics: Phonetics | None = None
    pinyin_confusions: Sequence[tuple[str, str]] = ()
    """Patterns and replacements that turn a syllable into one that is easily confused with it."""

    find_numbers: Callable[[Sequence[str]], Iterable[SpokenNumber]] = lambda _words: ()
    """Finds the numbers among a line's words, in order."""
    spell_number: Callable[[str], Sequence[str]] = lambda word: (word,)
    """The words that a recogniser would write for a word with digits."""

    def spoken_form(self, words: list[str]) -> list[str]:
        """The words as a recogniser would write them, with digits spelled out."""
        said: list[str] = []
        for word in words:
            has_digits = not word.isalpha() and any(map(str.isdecimal, word))
            said += self.spell_number(word) if has_digits else (word,)
        return said


def words_pattern(pattern: str) -> LazyPattern:
    """For a language with spaces: matches whole words only."""
    return LazyPattern(rf"(?<!\S)(?:{pattern})(?!\S)")
