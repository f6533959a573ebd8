"""The base class for a language's number rules. By itself it handles digits only."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import ClassVar, NamedTuple

from motet_shared.numerals.digits import END, SIGN, SPACED_THOUSANDS, START, parse_digits
from motet_shared.numerals.values import (
    Amount,
    Date,
    Discount,
    Fraction,
    Measure,
    Money,
    Number,
    Ordinal,
    Range,
    Time,
    Value,
    VerbatimDigits,
)

_SWAP_MARKS = str.maketrans(".,", ",.")
_WELL_FORMED = re.compile(r"-?(?:\d{1,3}(?:,\d{3}){1,9}|\d{0,30})(?:\.\d{1,30})?")
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)")
_GROUPED_DIGITS = (
    r"(?<!\p{Sc})(?:(?:\+\d{1,3}|\(0?\d{2,3}\))(?:[ \-]\d{1,8}){2,6}|0\d(?: \d{2,4}){2,5}"
    r"|\d{3,6}(?: \d{3,8}){1,5}(?: \d\d?(?![\w%]| \p{L}))?)"
)

Groups = dict[str, str]
Parser = Callable[[Groups], Value | None]
"""Takes the groups that matched, with ASCII digits, and the text `before` and `after` the match.

Returns None to reject the match.
"""


class Rule(NamedTuple):
    parse: Parser
    cue: str
    """A cheap pattern that must match the lower-case text before `pattern` is tried."""
    pattern: str


class Numerals:
    cue: ClassVar[str] = r"\d"
    """A cheap pattern that must match the lower-case text before any rule is tried."""
    has_calendar: ClassVar[bool] = False
    """Whether it can write dates, ordinals and parts of the day."""
    has_units: ClassVar[bool] = False
    """Whether it can write currencies, units, discounts and fractions in words."""
    has_decimal_comma: ClassVar[bool | None] = None
    """None if unknown, in which case digits keep their separators."""
    until: ClassVar[tuple[str, ...]] = ()
    """What may stand between the ends of a range of dates or times. The first is written."""

    def calendar_rules(self) -> Iterator[Rule]:
        """Rules for dates, times and ordinals, used only if the target `has_calendar`."""
        yield from ()

    def unit_rules(self) -> Iterator[Rule]:
        """Rules for money, measures and the like, used only if both languages `has_units`."""
        yield from ()

    def number_rules(self) -> Iterator[Rule]:
        """Rules for plain numbers, in order of precedence."""
        yield Rule(
            lambda found: Number(parse_digits(found["digits"])),
            r"\d\s\d\d\d",
            rf"(?<!\p{{Sc}}|\d\p{{Zs}}){START}(?P<digits>{SPACED_THOUSANDS}){END}",
        )
        yield Rule(
            lambda found: VerbatimDigits(found["digits"]),
            r"[\d)] \d",
            rf"{START}(?P<digits>{_GROUPED_DIGITS}){END}(?![%％])",
        )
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
                return self._number(value)
            case Range():
                return self._range(value)
            case Money():
                return self._money(value)
            case Measure():
                return self._measure(value)
            case Discount():
                return self._discount(value)
            case Fraction():
                return self._fraction(value)
            case Time():
                return self._time(value) if value.has_period else f"{value.hour}:{value.minute:02}"
            case Date():
                return self._date(value)
            case Ordinal():
                return self._ordinal(value.rank)
            case VerbatimDigits():
                return value.text

    def _number(self, number: Number) -> str:
        digits = number.digits or self._amount(number.amount)
        return (digits.translate(_SWAP_MARKS) if self.has_decimal_comma else digits) + number.suffix

    def _range(self, both: Range) -> str:
        return f"{self._number(both.low)}-{self._number(both.high)}"

    def _money(self, money: Money) -> str:
        return money.currency + self.write(money.amount)

    def _amount(self, amount: Decimal) -> str:
        return f"{amount.normalize():,f}" if amount >= 10_000 else f"{amount.normalize():f}"

    def _measure(self, measure: Measure) -> str:
        raise NotImplementedError

    def _discount(self, discount: Discount) -> str:
        raise NotImplementedError

    def _fraction(self, fraction: Fraction) -> str:
        raise NotImplementedError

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


def parse_percent(found: Groups) -> Number:
    return Number(parse_digits(found["amount"]), found["amount"], "%")


def with_sign(number: Number, found: Groups) -> Number | Money:
    """Money, if the match has a currency sign."""
    return Money(number, found["currency"]) if "currency" in found else number


def upper_end(amount: Amount) -> Number:
    return amount.high if isinstance(amount, Range) else amount


def in_digits(amount: Decimal) -> Number:
    return Number(amount, f"{amount:f}")


def below_zero(amount: Amount) -> Amount:
    """A minus before a range belongs to its first number."""
    if isinstance(amount, Range):
        return Range(in_digits(-amount.low.amount), amount.high, "to")
    return in_digits(-amount.amount)
