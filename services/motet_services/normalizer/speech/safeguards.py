"""Rejects each edit of a transcript that would change what it says."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from motet_models.speech.line import Edit, TranscriptLine, fold_case
from motet_models.speech.rules import SpeechRules
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.meaning.facts import NEGATION, NUMBER, QUESTION, MeaningRules
from motet_shared.numerals.base import Numerals, upper_end
from motet_shared.numerals.finder import QuantityFinder
from motet_shared.numerals.values import Discount, Fraction, Measure, Money, Number, Range

Safeguard = Callable[[str, str], bool]
"""Whether a stretch of a transcript may become another."""
Facts = Counter[tuple[str, object]]
"""By their kind and value."""

_CONTEXT = 6
"""How many words a safeguard sees on each side of an edit."""


def safe_edits(line: TranscriptLine, edits: Iterable[Edit], allows: Safeguard) -> Iterator[Edit]:
    """Judges each after those before it, since two edits together can make a number."""
    join = (" " * line.language.spaced).join
    output: list[str] = []
    done = 0
    for edit in edits:
        stop_if_cancelled()
        output += line.words[done : edit.start]
        before, after = output[-_CONTEXT:], line.words[edit.end : edit.end + _CONTEXT]
        heard, said = line.words[edit.start : edit.end], [*map(fold_case, edit.words)]
        is_safe = allows(join([*before, *heard, *after]), join([*before, *said, *after]))
        output += said if is_safe else heard
        done = edit.end
        if is_safe:
            yield edit


def keeping_facts(rules: SpeechRules) -> Safeguard:
    """For repairs. One may restore a unit, a key term or a garbled number, and no other fact."""

    def facts(meaning: MeaningRules, text: str) -> Facts:
        text = rules.idle_negators.compiled.sub("_", text)
        stated = (each for each in meaning.stated(text) if each.kind != QUESTION)
        found = Counter((kind, "" if kind == NEGATION else value) for kind, value, _ in stated)
        return found + Counter((NEGATION, "") for _ in rules.negative_affixes.matches(text))

    def garbled(text: str) -> int:
        return len(rules.garbled_numbers.compiled.findall(text))

    def allows(heard: str, said: str) -> bool:
        if not rules.meaning:
            return True
        old, new = facts(rules.meaning, heard), facts(rules.meaning, said)
        lost, added = old - new, new - old
        if garbled(said) < garbled(heard):
            lost, added = (_without_numbers(each) for each in (lost, added))
        elif added != _without_numbers(added):  # a lone numeral gains its unit
            added -= Counter((NUMBER, value) for value in rules.meaning.allowed_numbers(heard))
        return not lost and (NEGATION, "") not in added and added == _without_numbers(added)

    return allows


def _without_numbers(facts: Facts) -> Facts:
    return Counter({fact: n for fact, n in facts.items() if not isinstance(fact[1], Decimal)})


def keeping_values(numerals: Numerals) -> Safeguard:
    """For digits and marks. The rules for typed text must still find the same values."""
    find = QuantityFinder(numerals, numerals)

    def allows(heard: str, said: str) -> bool:
        old, new = ({_upper(span.value) for span in find(text)} for text in (heard, said))
        return all(isinstance(value, Number) for value in old - new) and not any(
            isinstance(value, Money | Measure | Discount | Fraction | Range) for value in new - old
        )

    return allows


def _upper(value: Hashable) -> Hashable:
    """In "two hundred dash three hundred yuan", only digits make the range."""
    if isinstance(value, Money | Measure):
        return replace(value, amount=upper_end(value.amount))
    return value
