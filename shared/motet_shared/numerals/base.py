"""The base class for a language's number rules. By itself it handles digits only."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import ClassVar, NamedTuple

from motet_shared.numerals.digits import END, SIGN, START, parse_digits
from motet_shared.numerals.values import Date, Number, Ordinal, Time, Value, VerbatimDigits

_SWAP_MARKS = str.maketrans(".,", ",.")
_WELL_FORMED = re.compile(r"-?(?:\d{1,3}(?:,\d{3}){1,9}|\d{0,30})(?:\.\d{1,30})?")
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)")

Groups = dict[str, str]
Parser = Callable[[Groups], Value | None]
"""Takes the groups that matched, with ASCII digits. Returns None to reject the match."""


class Rule(NamedTuple):
    parse: Parser
    cue: str
    """A cheap pattern that must match before `pattern` is tried."""
    pattern: str


class Numerals:
    cue: ClassVar[str] = r"\d"
    """A cheap pattern that must match before any rule is tried."""
    has_calendar: ClassVar[bool] = False
    """Whether it can write dates, ordinals and parts of the day."""
    has_decimal_comma: ClassVar[bool | None] = None
    """None if unknown, in which case digits keep their separators."""

    def calendar_rules(self) -> Iterator[Rule]:
        """Rules for dates, times and ordinals, used only if the target `has_calendar`."""
        yield from ()

    def number_rules(self) -> Iterator[Rule]:
        """Rules for plain numbers, in order of precedence."""
        yield Rule(
            self._parse_digits,
            r"\d",
            rf"(?<!\p{{Sc}})(?P<digits>{SIGN}?{START}\d++(?:[.,:/．：٫٬]\d++)*+)(?!\p{{Sc}})"
            rf"(?:(?P<percent>[%％٪])|(?!(?<=\d0)'?s\b)(?P<unit>\p{{Latin}}{{1,4}}))?{END}"
            r"(?!(?<=\d0)'s\b)",
        )

    def loose_rules(self) -> Iterator[Rule]:
        """Rules for words that may translate digits in a corpus, such as "six" or "June"."""
        yield from ()

    def write(self, value: Value) -> str:
        match value:
            case Number():
                digits = value.digits or self._amount(value.amount)
                if self.has_decimal_comma:
                    digits = digits.translate(_SWAP_MARKS)
                return value.currency + digits + value.suffix
            case Time():
                return self._time(value) if value.has_period else f"{value.hour}:{value.minute:02}"
            case Date():
                return self._date(value)
            case Ordinal():
                return self._ordinal(value.rank)
            case VerbatimDigits():
                return value.text

    def _amount(self, amount: Decimal) -> str:
        return f"{amount.normalize():,f}" if amount >= 10_000 else f"{amount.normalize():f}"

    def _time(self, time: Time) -> str:
        raise NotImplementedError

    def _date(self, date: Date) -> str:
        raise NotImplementedError

    def _ordinal(self, rank: int) -> str:
        raise NotImplementedError

    def _parse_digits(self, found: Groups) -> Value:
        written = found["digits"]
        digits = written.translate(_SWAP_MARKS) if self.has_decimal_comma else written
        suffix = found.get("percent") or found.get("unit", "")
        if _WELL_FORMED.fullmatch(digits) and "unit" not in found:
            return Number(parse_digits(digits), digits, suffix=suffix)
        if clock := _CLOCK.fullmatch(written + suffix):
            return Time(int(clock[1]), int(clock[2]))
        return VerbatimDigits(written + suffix)


class DecimalCommaNumerals(Numerals):
    """For languages that write 1,000.5 as 1.000,5."""

    has_decimal_comma = True


def parse_ordinal(found: Groups) -> Ordinal:
    return Ordinal(int(found["rank"]))


def parse_percent(found: Groups) -> Number:
    return Number(parse_digits(found["amount"]), found["amount"], found.get("currency", ""), "%")
