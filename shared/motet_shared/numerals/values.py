"""The values of numbers, money, measures, dates and times, independent of language."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

HALF = Decimal("0.5")


@dataclass(frozen=True)
class Number:
    amount: Decimal
    digits: str = field(default="", compare=False)
    """The digits as written, such as `1,200.50` or `007`. Empty if words were used."""
    suffix: str = ""
    """`%`, `+` for "more than", or `~` for "about"."""

    @property
    def is_round(self) -> bool:
        """Whether it is so common in words that a corpus translates it better than a rule."""
        return self.amount <= 20 or self.amount in (30, 40, 50, 60, 70, 80, 90, 100, 1000)

    @property
    def has_half(self) -> bool:
        """Whether it is said with the word "half"."""
        return not self.digits and self.amount % 1 == HALF


@dataclass(frozen=True)
class Range:
    low: Number
    high: Number
    joint: str = field(default="-", compare=False)
    """`-`, `to` or `or`."""


Amount = Number | Range


@dataclass(frozen=True)
class Money:
    amount: Amount
    currency: str = field(compare=False)
    """A name, or a symbol to keep. Corpora often swap currencies, and still show where one goes."""


@dataclass(frozen=True)
class Measure:
    amount: Amount
    unit: str
    rest: "Measure | None" = None
    """The inches after feet, or the minutes after hours."""
    is_partitive: bool = field(default=False, compare=False)
    """Whether what it measures comes next, as in "two kilos of"."""


@dataclass(frozen=True)
class Discount:
    percent_off: Decimal
    is_predicate: bool = field(default=False, compare=False)
    """Whether it includes its verb, as in "is 20% off"."""


@dataclass(frozen=True)
class Fraction:
    numerator: int
    denominator: int


@dataclass(frozen=True)
class Ordinal:
    rank: int


@dataclass(frozen=True)
class Date:
    year: int | None
    month: int
    day: int | None = None
    last_day: int | None = None

    @property
    def is_valid(self) -> bool:
        days = [day for day in (self.day, self.last_day) if day is not None]
        return 1 <= self.month <= 12 and [1, *days, 31] == sorted([1, *days, 31])


@dataclass(frozen=True)
class Time:
    hour: int
    """From 0 to 23 if `has_period`, otherwise as written."""
    minute: int
    has_period: bool = field(default=False, compare=False)
    """Whether it came with a part of the day, such as a.m."""

    def earlier(self, minutes: int) -> "Time":
        hour, minute = divmod(60 * self.hour + self.minute - minutes, 60)
        return Time(hour % 24 if self.has_period else max(hour, 0) or 12, minute, self.has_period)


@dataclass(frozen=True)
class VerbatimDigits:
    """Digits that are the same in every language: `3/4`, `1:23:45`, `138 0013 8000`."""

    text: str


Value = Amount | Money | Measure | Discount | Fraction | Ordinal | Date | Time | VerbatimDigits


class SpokenNumber(NamedTuple):
    """Words `start:end` of a transcript, and the ways to type them, likeliest first."""

    start: int
    end: int
    forms: list[str]
    certain: bool = False
    """Whether it would always be typed in digits."""
