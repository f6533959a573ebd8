"""Finds a text's numbers, money, measures, dates and times, as spans with their translation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from motet_shared.cancellation import stop_if_cancelled
from motet_shared.numerals.base import Numerals, Parser, Rule
from motet_shared.numerals.digits import ascii_digits
from motet_shared.numerals.values import (
    Date,
    Discount,
    Fraction,
    Measure,
    Money,
    Number,
    Ordinal,
    Time,
    Value,
    VerbatimDigits,
)
from motet_shared.symbols import placeholder
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.spans import TextSpan, find_spans

QUANTITY_KINDS = frozenset(
    ("number", "one", "year", "percent", "range", "ordinal", "date", "time", "price", "measure")
)

_CONTEXT = 48
"""How many characters a parser sees on each side of its match."""
_DASH = re.compile(" ?[-–~～] ?")
_IN_DIGITS = re.compile(r"[-\d.,:%]+")
_TOKEN = re.compile(r"(\d[\d.,]*)(%?)|[a-z]+|\S")


class QuantityFinder:
    def __init__(self, source: Numerals, target: Numerals, rules: Sequence[Rule] = ()) -> None:
        """Given `rules`, it applies them in place of the source's own."""
        self._source, self._target = source, target
        self._keeps_marks = None in (source.has_decimal_comma, target.has_decimal_comma)
        self._cue = re.compile("" if rules else source.cue)
        self._finders = [
            (re.compile(cue), partial(self._find, parse, LazyPattern(pattern)))
            for parse, cue, pattern in rules or _rules(source, target)
        ]

    def __call__(self, text: str) -> Iterable[TextSpan]:
        lower = text.lower()
        if not self._cue.search(lower):
            return ()
        finders = [finder for cue, finder in self._finders if cue.search(lower)]
        return self._join_ranges(text, find_spans(text, finders))

    def _find(self, parse: Parser, pattern: LazyPattern, text: str) -> Iterator[TextSpan]:
        for match in pattern.matches(text):
            stop_if_cancelled()
            start, end = match.span()
            groups = {name: ascii_digits(part) for name, part in match.groupdict().items() if part}
            groups["before"] = text[max(start - _CONTEXT, 0) : start].lower()
            groups["after"] = text[end : end + _CONTEXT].lower()
            if value := parse(groups):
                written = ascii_digits(match[0])
                is_kept = _IN_DIGITS.fullmatch(written) and (
                    isinstance(value, Time)
                    or (isinstance(value, Number) and value.digits and self._keeps_marks)
                )
                translation = written if is_kept else self._target.write(value)
                yield _span(start, end, _kind(value), translation, value)

    def _join_ranges(self, text: str, spans: list[TextSpan]) -> list[TextSpan]:
        """Makes one span of 100-200 or "May 3 to June 1", so that no decoder swaps its ends."""
        joined = spans[:1]
        for span in spans[1:]:
            first = joined[-1]
            is_alike = type(first.value) is type(span.value)
            if is_alike and (joint := self._joint(text[first.end : span.start], span)):
                kind = "range" if span.kind in ("number", "one") else span.kind
                both = first.text + joint + span.text
                joined[-1] = _span(first.start, span.end, kind, both, (first.value, span.value))
            else:
                joined.append(span)
        return joined

    def _joint(self, between: str, last: TextSpan) -> str:
        """The translation of what joins the ends of a range. Empty if it is anything else."""
        if _DASH.fullmatch(between):
            return between.replace("～", "~")
        is_period = isinstance(last.value, Date | Time) and between.lower() in self._source.until
        return self._target.until[0] if is_period and self._target.until else ""


def _rules(source: Numerals, target: Numerals) -> Iterator[Rule]:
    """The source's rules for the values that the target can write, in order of precedence."""
    if target.has_calendar:
        yield from source.calendar_rules()
    if source.has_units and target.has_units:
        yield from source.unit_rules()
    yield from source.number_rules()


def _span(
    start: int, end: int, kind: str, text: str, value: Value | tuple[object, ...]
) -> TextSpan:
    """A corpus has too few measures to teach their place, so a language model sees their words."""
    tokens = map(_token, _TOKEN.finditer(text.lower())) if kind == "measure" else ()
    return TextSpan(start, end, kind, text, tuple(tokens), value)


def _token(match: re.Match[str]) -> str:
    return placeholder("percent" if match[2] else "number") if match[1] else match[0]


def _kind(value: Value) -> str:
    """The placeholder's name. Values that occur in similar contexts share one."""
    match value:
        case Money():
            return "price"
        case Measure() | Discount():
            return "measure"
        case Number(suffix="%") | Fraction():
            return "percent"
        case Number(amount=1):
            return "one"
        case Number(digits=digits) if len(digits) == 4 and 1700 < value.amount < 2100:
            return "year" if digits != "2000" else "number"
        case VerbatimDigits(text=text) if " " in text:
            return "code"
        case Ordinal() | Date() | Time():
            return type(value).__name__.lower()
    return "number"
