"""Finds where a translation and its source disagree."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from motet_shared.meaning.chinese import ChineseRules
from motet_shared.meaning.english import EnglishRules
from motet_shared.meaning.facts import ANSWER, NEGATION, QUESTION, Fact, MeaningRules

_RULES = {"en": EnglishRules(), "zh": ChineseRules()}


class Analysis(NamedTuple):
    """A text in its rules' plain form, and the facts that it states."""

    rules: MeaningRules
    text: str
    facts: list[Fact]


class Mismatch(NamedTuple):
    fact: Fact
    is_dropped: bool
    """Whether the source states the fact. If not, the translation invents it."""


class MeaningComparer:
    def __init__(self, source: str, target: str) -> None:
        """Takes language codes. Unless both languages have rules, only digits are compared."""
        has_rules = source in _RULES and target in _RULES
        self.source, self.target = (
            _RULES[code] if has_rules else MeaningRules() for code in (source, target)
        )

    def mismatches(self, source: str, target: str) -> list[Mismatch]:
        return compare(analyse(self.source, source), analyse(self.target, target))


def states_a_fact(language: str, text: str) -> bool:
    return bool(analyse(_RULES.get(language) or MeaningRules(), text).facts)


def analyse(rules: MeaningRules, text: str) -> Analysis:
    text = rules.plain(text)
    return Analysis(rules, text, rules.stated(text))


def compare(source: Analysis, target: Analysis, strict: bool = False) -> list[Mismatch]:
    """With `strict`, a word such as "avoid" in the translation does not stand for a negation.

    A question's particle counts only if it is invented, since a translation may well ask otherwise.
    """
    if not (source.facts or target.facts):
        return []
    return [
        *(
            Mismatch(fact, True)
            for fact in _unmatched(source, target, strict)
            if fact.kind != QUESTION
        ),
        *(Mismatch(fact, False) for fact in _unmatched(target, source)),
    ]


def _unmatched(one: Analysis, other: Analysis, strict: bool = False) -> Iterator[Fact]:
    """The facts of one text that the other does not allow."""
    negations, numbers = [], []
    for fact in one.facts:
        if fact.kind == NEGATION:
            negations.append(fact)
        elif isinstance(fact.value, Decimal):
            numbers.append(fact)
        elif all(fact.value != each.value for each in other.facts) and not _allows(other, fact):
            yield fact
    if negations:
        yield from _unmatched_negations(negations, other, strict)
    if numbers:
        yield from _unmatched_numbers(numbers, other)


def _allows(text: Analysis, fact: Fact) -> bool:
    return text.rules.allows(text.text, str(fact.value))


def _unmatched_negations(negations: list[Fact], other: Analysis, strict: bool) -> list[Fact]:
    """Negations are counted, so that one cannot hide the loss of another.

    The answer "no" counts only where it is the sole negation, and never stands for a negated verb
    if it already stands for an answer: "No, I eat meat" does not translate "No, I don't eat meat".
    """
    theirs = [each for each in other.facts if each.kind == NEGATION]
    wanted = [each for each in negations if each.value != ANSWER]
    room = len(theirs)
    if wanted:
        room -= min(len(negations) - len(wanted), sum(each.value == ANSWER for each in theirs))
    wanted = wanted or negations[:1]
    if len(wanted) > room:
        wanted = [each for each in wanted if not _allows(other, each)]
    if len(wanted) > room and not strict:
        room += other.rules.implied_negations(other.text)
    return wanted[room:]


def _unmatched_numbers(numbers: list[Fact], other: Analysis) -> Iterator[Fact]:
    """Each number of the other text matches only once."""
    available = Counter(each.value for each in other.facts)
    if Counter(each.value for each in numbers) <= available:
        return
    available.update(other.rules.allowed_numbers(other.text))
    for fact in numbers:
        available[fact.value] -= 1
        if available[fact.value] < 0 and fact.value:  # the zero of 7:00 says nothing
            yield fact
