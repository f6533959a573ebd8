"""What a number, date or time means, whatever its language."""

from dataclasses import dataclass, field
from decimal import Decimal


@dataclass(frozen=True)
class Number:
    amount: Decimal
    digits: str = field(default="", compare=False)
    """As it was written, with a decimal point, unless that took words: `1,200.50`, `007`."""
    currency: str = field(default="", compare=False)
    suffix: str = ""
    """`%`, or `+` for "more than"."""


@dataclass(frozen=True)
class Ordinal:
    rank: int


@dataclass(frozen=True)
class Date:
    year: int | None
    month: int
    day: int | None = None
    last_day: int | None = None


@dataclass(frozen=True)
class Time:
    hour: int
    """From 0 to 23 if `has_period`, and else as it was written."""
    minute: int
    has_period: bool = field(default=False, compare=False)
    """Whether it came with a part of the day, such as a.m."""


@dataclass(frozen=True)
class Figures:
    """Digits that are the same in every language: `3/4`, `5km`, `1:23:45`."""

    text: str


Value = Number | Ordinal | Date | Time | Figures
