"""Rejects each edit of a transcript that would change what it says."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal

from motet_models.speech.line import Edit, TranscriptLine, fold_case
from motet_models.speech.rules import SpeechRules
from motet_shared.meaning.facts import NEGATION, NUMBER, QUESTION, MeaningRules
from motet_shared.numerals.base import Numerals
from motet_shared.numerals.finder import QuantityFinder
from motet_shared.numerals.values import Discount, Fraction, Measure, Money, Number, Range

Safeguard = Callable[[str, str], bool]
"""Whether a stretch of a transcript may become another."""

_CONTEXT = 6
"""How many words a safeguard sees on each side of an edit."""


def safe_edits(line: TranscriptLine, edits: Iterable[Edit], allows: Safeguard) -> Iterator[Edit]:
    """Judges each after those before it, since two edits together can make a number."""
    join = (" " * line.language.spaced).join
    output: list[str] = []
    done = 0
    for edit in edits:
        output += line.words[done : edit.start]
        before, after = output[-_CONTEXT:], line.words[edit.end : edit.end + _CONTEXT]
        heard, said = line.words[edit.start : edit.end], [*map(fold_case, edit.words)]
        is_safe = allows(join([*before, *heard, *after]), join([*before, *said, *after]))
        output += said if is_safe else heard
        done = edit.end
        if is_safe:
            yield edit


def keeping_facts(rules: SpeechRules) -> Safeguard:
    """For repairs. One may restore a unit or a key term, but never a negation or a number."""

    def facts(meaning: MeaningRules, text: str) -> Counter[tuple[str, object]]:
        text = rules.idle_negators.compiled.sub("_", text)
        stated = (each for each in meaning.stated(text) if each.kind != QUESTION)
        found = Counter((kind, "" if kind == NEGATION else value) for kind, value, _ in stated)
        return found + Counter((NEGATION, "") for _ in rules.negative_affixes.matches(text))

    def allows(heard: str, said: str) -> bool:
        if not rules.meaning:
            return True
        old, new = facts(rules.meaning, heard), facts(rules.meaning, said)
        added = new - old
        if any(isinstance(value, Decimal) for _, value in added):  # a lone numeral gains its unit
            added -= Counter((NUMBER, value) for value in rules.meaning.allowed_numbers(heard))
        return old <= new and not any(
            kind == NEGATION or isinstance(value, Decimal) for kind, value in added
        )

    return allows


def keeping_values(numerals: Numerals) -> Safeguard:
    """For digits and marks. The rules for typed text must still find the same values."""
    find = QuantityFinder(numerals, numerals)

    def allows(heard: str, said: str) -> bool:
        old, new = ({span.value for span in find(text)} for text in (heard, said))
        return all(isinstance(value, Number) for value in old - new) and not any(
            isinstance(value, Money | Measure | Discount | Fraction | Range) for value in new - old
        )

    return allows
