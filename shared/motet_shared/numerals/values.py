"""The values of numbers, dates and times, independent of language."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple


@dataclass(frozen=True)
class Number:
    amount: Decimal
    digits: str = field(default="", compare=False)
    """The digits as written, such as `1,200.50` or `007`. Empty if words were used."""
    currency: str = field(default="", compare=False)
    suffix: str = ""
    """`%`, or `+` for "more than"."""

    @property
    def is_round(self) -> bool:
        """Whether it is so common in words that a corpus translates it better than a rule."""
        return self.amount <= 20 or self.amount in (30, 40, 50, 60, 70, 80, 90, 100, 1000)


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


@dataclass(frozen=True)
class VerbatimDigits:
    """Digits that are the same in every language: `3/4`, `5km`, `1:23:45`."""

    text: str


Value = Number | Ordinal | Date | Time | VerbatimDigits


class SpokenNumber(NamedTuple):
    """Words `start:end` of a transcript, and the ways to type them, likeliest first."""

    start: int
    end: int
    forms: list[str]
    certain: bool = False
    """Whether it would always be typed in digits."""
