"""Numbers in digits, which every language has. Subclasses add a language's words."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import ClassVar, NamedTuple

from motet_shared.numerals.values import Date, Figures, Number, Ordinal, Time, Value
from motet_shared.text.patterns import LazyPattern

GAP = r"\p{Zs}?"
START = r"(?<![\p{Latin}\d]|\d[.,:/．：])"
END = r"(?![\p{Latin}\d]|[.,:/．：]\d)"
SIGN = r"(?:(?<![^\s(（，：=])[\-−.]|(?<=\p{Han})(?<!\d\p{Han}{1,3})[\-−])"
"""The start of -5 or .5, but not the dash of a range such as 9点-11点."""
AMOUNT = r"\d{1,12}(?:,\d{3}){0,4}(?:[.．]\d{1,9})?"
CURRENCY = r"(?P<currency>(?:[A-Z]{1,3})?\p{Sc})?"

_SWAP_MARKS = str.maketrans(".,", ",.")
_WELL_FORMED = re.compile(r"-?(?:\d{1,3}(?:,\d{3}){1,9}|\d{0,30})(?:\.\d{1,30})?")
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_PLAIN_MARKS = str.maketrans("．：％−٫٬٪", ".:%-.,%")

Groups = dict[str, str]


class Rule(NamedTuple):
    pattern: LazyPattern
    read: Callable[[Groups], Value | None]
    """Takes the groups that matched, with plain digits. None if they mean nothing after all."""
    cue: re.Pattern[str]
    """Far quicker to look for than the pattern, which matches nowhere without it."""


def rule(read: Callable[[Groups], Value | None], cue: str, pattern: str) -> Rule:
    return Rule(LazyPattern(pattern), read, re.compile(cue))


def plain_digits(text: str) -> str:
    """With ASCII for full-width, Arabic and other digits, and for the marks among them."""
    if text.isascii():
        return text
    text = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), text)
    return text.translate(_PLAIN_MARKS)


def amount_of(digits: str) -> Decimal:
    return Decimal(digits.replace(",", ""))


def is_round(amount: Decimal) -> bool:
    """Whether a number in words is so common that a corpus teaches it better than a rule."""
    return amount <= 20 or amount in (30, 40, 50, 60, 70, 80, 90, 100, 1000)


def valid_date(year: int | None, month: int, day: int | None, last_day: int | None) -> Date | None:
    days = [day for day in (day, last_day) if day is not None]
    is_valid = 1 <= month <= 12 and all(1 <= day <= 31 for day in days) and days == sorted(days)
    return Date(year, month, day, last_day) if is_valid else None


class Numerals:
    cue: ClassVar[str] = r"\d"
    """A pattern without which no rule matches. Most sentences need no other search."""
    has_calendar: ClassVar[bool] = False
    """Whether it can write dates, ordinals and parts of the day."""
    has_decimal_comma: ClassVar[bool | None] = None
    """None if unknown. Digits then keep their marks."""

    def calendar_rules(self) -> Iterator[Rule]:
        """For what only a target with `has_calendar` can write."""
        yield from ()

    def number_rules(self) -> Iterator[Rule]:
        """In order of precedence."""
        yield rule(
            self._read_digits,
            r"\d",
            rf"(?<!\p{{Sc}})(?P<digits>{SIGN}?{START}\d++(?:[.,:/．：٫٬]\d++)*+)(?!\p{{Sc}})"
            rf"(?:(?P<percent>[%％٪])|(?!(?<=\d0)'?s\b)(?P<unit>\p{{Latin}}{{1,4}}))?{END}"
            r"(?!(?<=\d0)'s\b)",
        )

    def loose_rules(self) -> Iterator[Rule]:
        """For words that a translator may have used for digits, such as "six" or "June"."""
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
            case Figures():
                return value.text

    def _amount(self, amount: Decimal) -> str:
        return f"{amount.normalize():,f}" if amount >= 10_000 else f"{amount.normalize():f}"

    def _time(self, time: Time) -> str:
        raise NotImplementedError

    def _date(self, date: Date) -> str:
        raise NotImplementedError

    def _ordinal(self, rank: int) -> str:
        raise NotImplementedError

    def _read_digits(self, found: Groups) -> Value:
        written = found["digits"]
        digits = written.translate(_SWAP_MARKS) if self.has_decimal_comma else written
        suffix = found.get("percent") or found.get("unit", "")
        if _WELL_FORMED.fullmatch(digits) and "unit" not in found:
            return Number(amount_of(digits), digits, suffix=suffix)
        if clock := _CLOCK.fullmatch(written + suffix):
            return Time(int(clock[1]), int(clock[2]))
        return Figures(written + suffix)


class CommaNumerals(Numerals):
    """For languages that write a thousand and a half as 1.000,5."""

    has_decimal_comma = True
