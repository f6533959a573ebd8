"""The facts that a translation has to keep, and how one language expresses them.

A text *states* a fact when it clearly has it, and *allows* one when its words could stand for it.
A translation is at fault if either side states a fact that the other side does not allow.
"""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cache, cached_property
from typing import ClassVar, NamedTuple

NEGATION, NUMBER, CURRENCY, TERM, QUESTION = "negation", "number", "currency", "term", "question"
NAME = "name"
ANSWER = "answer"
"""The concept of a negation that answers a question, such as "No,"."""
POLAR = "polar"
"""The concept of a question that is answered by yes or no."""

_DIGITS = re.compile(r"\d{1,15}(?:[.,٫٬]\d{1,15}){0,5}")
_HOUR = re.compile(r"(?<![\d.])([012]?\d)(?=:[0-5]\d| ?p\.?m\b|点)")
"""It also stands for the same hour on the other clock, of 12 or 24 hours."""


class Fact(NamedTuple):
    kind: str
    value: str | Decimal
    """A number, or the name of a concept. A plain negation has the empty name."""
    words: str
    """As the text has it."""


class Concept(NamedTuple):
    """How a language says something that must not be lost, such as a currency or an allergen."""

    stated_by: str
    """Words, separated by spaces, that mean nothing else."""
    allowed_by: str = "(?!)"
    """A pattern for other wordings, which may also mean something else."""


WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
CONCEPT_KINDS = {
    **dict.fromkeys(("yuan", "dollar", "sterling", "pound", "euro", "yen", "cent"), CURRENCY),
    **dict.fromkeys(("minute", "hour", "day", "night", "week", "month", "year"), NUMBER),
    **dict.fromkeys(("kilogram", "gram", "jin", "kilometre", "mile", "metre"), NUMBER),
}
"""Any other concept is a term. Those of the kind `number` are units, and count after one only."""
CONTEXTUAL_KINDS = {
    **dict.fromkeys(("oclock", "oclock_of_span", "floor", "ordinal", "calendar_year"), NUMBER),
    **dict.fromkeys(("age", "approximate", "reduction"), NUMBER),
    **dict.fromkeys((POLAR, "how_about", "asked_twice"), QUESTION),
    **dict.fromkeys(("when", "where", "why", "price", "left", "right", "gratis", "deposit"), TERM),
    **dict.fromkeys(("morning", "afternoon", "before_meals", "after_meals"), TERM),
    **dict.fromkeys(("check_in", "check_out", "until", "days"), TERM),
}
"""The concepts that only a whole sentence shows, and a phrase does not."""


class MeaningRules:
    """What needs no knowledge of a language: numbers in digits. Subclasses add the rest."""

    separator: ClassVar[str] = " "
    """What joins its tokens."""
    negators: ClassVar[frozenset[str]] = frozenset()
    """The tokens without which a text states no negation."""
    concepts: ClassVar[Mapping[str, Concept]] = {}
    contextual: ClassVar[str] = "(?!)"
    """A pattern whose group, named after a contextual concept, matches where it is stated."""
    implied_negation: ClassVar[str] = "(?!)"
    """A pattern for words that can translate a negation, such as "forbid"."""

    def plain(self, text: str) -> str:
        """The form in which the other methods take a text, or its tokens joined by spaces."""
        return text.lower()

    def stated(self, text: str) -> list[Fact]:
        """Separators differ between languages, so they are ignored."""
        return [
            Fact(NUMBER, Decimal(re.sub(r"\D", "", each)), each) for each in _DIGITS.findall(text)
        ]

    def allowed_numbers(self, text: str) -> list[Decimal]:
        """The values, besides those stated, that its words can stand for."""
        hours = (int(hour) for hour in _HOUR.findall(text))
        return [Decimal(hour - 12 if hour > 12 else hour + 12) for hour in hours]

    def may_negate(self, token: str) -> bool:
        return token in self.negators or bool(self._implied_negation.search(token))

    def allows(self, text: str, concept: str) -> bool:
        return concept in self.concepts and bool(_allowing(self.concepts[concept]).search(text))

    def implied_negations(self, text: str) -> int:
        return len(self._implied_negation.findall(text))

    def _contextual_facts(self, text: str) -> list[Fact]:
        matches = self._contextual.finditer(text)
        return [concept_fact(name, each[name]) for each in matches if (name := each.lastgroup)]

    @cached_property
    def _contextual(self) -> re.Pattern[str]:
        return re.compile(self.contextual)

    @cached_property
    def _implied_negation(self) -> re.Pattern[str]:
        return re.compile(self.implied_negation)

    @cached_property
    def _concept_of(self) -> dict[str, str]:
        """The concept that each word states."""
        return {
            word: name for name, each in self.concepts.items() for word in each.stated_by.split()
        }


def concept_fact(concept: str, words: str) -> Fact:
    return Fact(CONTEXTUAL_KINDS.get(concept) or CONCEPT_KINDS.get(concept, TERM), concept, words)


@cache
def _allowing(concept: Concept) -> re.Pattern[str]:
    stating = (
        rf"(?<![a-z]){re.escape(word)}(?![a-z])" if word.isascii() else re.escape(word)
        for word in concept.stated_by.split()
    )
    return re.compile("|".join([*stating, concept.allowed_by]))
