"""Finds a text's numbers, dates and times, as spans that hold their translation."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from motet_shared.numerals.base import Numerals, Parser
from motet_shared.numerals.digits import ascii_digits
from motet_shared.numerals.values import Date, Number, Ordinal, Time, Value
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.spans import TextSpan, find_spans

QUANTITY_KINDS = frozenset(
    ("number", "one", "year", "percent", "range", "ordinal", "date", "time", "price")
)

_DASH = re.compile(" ?[-–~～] ?")
_IN_DIGITS = re.compile(r"[-\d.,:%]+")


class QuantityFinder:
    def __init__(self, source: Numerals, target: Numerals, loose: bool = False) -> None:
        """With `loose`, finds only words that may translate digits, such as `six`."""
        self._target = target
        self._keeps_marks = None in (source.has_decimal_comma, target.has_decimal_comma)
        rules = [*source.calendar_rules()] if target.has_calendar else []
        rules = [*source.loose_rules()] if loose else [*rules, *source.number_rules()]
        self._cue = re.compile("" if loose else source.cue)
        self._finders = [
            partial(self._find, parse, LazyPattern(pattern, cue)) for parse, cue, pattern in rules
        ]

    def __call__(self, text: str) -> Iterable[TextSpan]:
        if not self._cue.search(text):
            return ()
        return _join_ranges(text, find_spans(text, self._finders))

    def _find(self, parse: Parser, pattern: LazyPattern, text: str) -> Iterator[TextSpan]:
        for match in pattern.matches(text):
            groups = {name: ascii_digits(part) for name, part in match.groupdict().items() if part}
            if value := parse(groups):
                written = ascii_digits(match[0])
                is_kept = _IN_DIGITS.fullmatch(written) and (
                    isinstance(value, Time)
                    or (isinstance(value, Number) and value.digits and self._keeps_marks)
                )
                translation = written if is_kept else self._target.write(value)
                yield TextSpan(*match.span(), _kind(value), translation, value=value)


def _kind(value: Value) -> str:
    """The placeholder's name. Values that occur in similar contexts share one."""
    match value:
        case Number(currency=currency) if currency:
            return "price"
        case Number(suffix="%"):
            return "percent"
        case Number(amount=1):
            return "one"
        case Number(digits=digits) if len(digits) == 4 and 1700 < value.amount < 2100:
            return "year" if digits != "2000" else "number"
        case Ordinal() | Date() | Time():
            return type(value).__name__.lower()
    return "number"


def _join_ranges(text: str, spans: list[TextSpan]) -> list[TextSpan]:
    """Makes one span of 100-200, so that a decoder cannot swap its ends."""
    joined: list[TextSpan] = []
    for span in spans:
        first = joined[-1] if joined and type(joined[-1].value) is type(span.value) else None
        if first and (dash := _DASH.fullmatch(text, first.end, span.start)):
            kind = "range" if span.kind in ("number", "one") else span.kind
            both = first.text + dash[0].replace("～", "~") + span.text
            joined[-1] = TextSpan(
                first.start, span.end, kind, both, value=(first.value, span.value)
            )
        else:
            joined.append(span)
    return joined
