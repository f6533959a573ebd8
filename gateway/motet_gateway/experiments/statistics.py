"""Intervals that stay valid however often they are looked at, with the user as the unit.

The interval is an asymptotic confidence sequence: Robbins's normal-mixture boundary, with the
variance estimated from the data.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import log, sqrt
from typing import Annotated

from motet_shared.fields import LazyField

ERROR_RATE = 0.05
ALARM_LEVEL = 0.001
MIN_USERS = 10

# The mixture is tightest near 500 users an arm. Far below that it widens sharply, which is where
# the normal approximation is weakest.
_MIXTURE_USERS = 60
_LARGEST_VARIANCE = 0.25  # of anything between 0 and 1


@dataclass(frozen=True, slots=True)
class Interval:
    """The mean feedback of `arm` minus that of `against`."""

    arm: str
    against: str
    difference: float | None
    low: Annotated[float, LazyField(description="-1 while there are too few users.")] = -1.0
    high: float = 1.0


class ArmFeedback:
    """An arm's feedback. Each user counts once, by their mean, however much they send."""

    def __init__(self) -> None:
        self._users: dict[object, tuple[float, int]] = {}
        self._sum = 0.0
        self._squares = 0.0

    def add(self, user: object, score: float) -> None:
        old, count = self._users.get(user, (0.0, 0))
        new = old + (score - old) / (count + 1)
        self._users[user] = new, count + 1
        self._sum += new - old
        self._squares += new * new - old * old

    @property
    def users(self) -> int:
        return len(self._users)

    @property
    def mean(self) -> float:
        return self._sum / self.users

    @property
    def squared_deviations(self) -> float:
        """Their sum, plus the largest variance once, so that a small sample never has none."""
        return self._squares - self._sum * self.mean + _LARGEST_VARIANCE


def compare(arms: Mapping[str, ArmFeedback]) -> list[Interval]:
    """Each arm against each earlier one. All the intervals hold jointly, by Bonferroni's rule."""
    pairs = list(combinations(arms, 2))
    intervals = []
    for against, arm in pairs:
        first, second = arms[against], arms[arm]
        fewest = min(first.users, second.users)
        difference = second.mean - first.mean if fewest else None
        if difference is None or fewest < MIN_USERS:
            intervals.append(Interval(arm, against, difference))
        else:
            radius = _radius(first, second, ERROR_RATE / len(pairs))
            low, high = max(difference - radius, -1.0), min(difference + radius, 1.0)
            intervals.append(Interval(arm, against, difference, low, high))
    return intervals


def _radius(first: ArmFeedback, second: ArmFeedback, error_rate: float) -> float:
    # A small arm can look unanimous by chance, so neither gets less than the pooled variance.
    pooled = (first.squared_deviations + second.squared_deviations) / (first.users + second.users)
    variance = sum(
        max(arm.squared_deviations / arm.users, pooled) / arm.users for arm in (first, second)
    )
    information = 2 / (1 / first.users + 1 / second.users) / _MIXTURE_USERS
    return sqrt(variance * (1 + 1 / information) * log((1 + information) / error_rate**2))


def beaten(intervals: Sequence[Interval]) -> set[str]:
    """The arms that some other arm is better than."""
    decided = (each for each in intervals if each.low > 0 or each.high < 0)
    return {each.against if each.low > 0 else each.arm for each in decided}


def winner(intervals: Sequence[Interval]) -> str | None:
    """The arm that is better than every other."""
    arms = {each.against for each in intervals} | {each.arm for each in intervals}
    for arm in arms:
        own = [each for each in intervals if arm in (each.arm, each.against)]
        if beaten(own) == arms - {arm}:
            return arm
    return None


def sample_ratio(counts: Sequence[int], weights: Sequence[float]) -> float | None:
    """The chi-square test's p-value for a split, once every arm expects five users."""
    from scipy.special import chdtrc

    expected = [sum(counts) * weight / sum(weights) for weight in weights]
    if len(counts) < 2 or min(expected) < 5:
        return None
    statistic = sum((count - due) ** 2 / due for count, due in zip(counts, expected, strict=True))
    return float(chdtrc(len(counts) - 1, statistic))
