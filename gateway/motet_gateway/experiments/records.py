"""What experiments keep in the store, and under which tables."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil, exp, log
from typing import Literal, NamedTuple, Protocol, Self, get_args

from msgspec import Struct

from motet_gateway.experiments.schema import FEEDBACK_HOURS, Experiment
from motet_gateway.store import Drop
from motet_gateway.store.memories import MemoryId
from motet_shared.documents import FinishedText
from motet_shared.meaning.contracts import MeaningWarning

_LATENCY_STEP = log(1.04)  # so a percentile is within 2%
_PERIODS = 24
_ID = re.compile("[0-9a-f]{32}")

Fault = Literal["errors", "warnings"]
FAULTS: tuple[Fault, ...] = get_args(Fault)


class Answer(Protocol):
    @property
    def texts(self) -> Sequence[FinishedText]: ...

    @property
    def degraded(self) -> Sequence[str]: ...

    @property
    def warnings(self) -> Sequence[tuple[MeaningWarning, ...]]: ...


class Tally(Struct):
    """One gateway's totals for an arm. It rewrites them whole, so a retry never counts twice."""

    arm: str
    requests: int = 0
    anonymous: int = 0
    degraded: int = 0
    errors: int = 0
    latencies: dict[int, int] = {}
    """A histogram of latencies, in logarithmic buckets."""
    compared: int = 0
    disagreed: int = 0
    dropped: int = 0
    texts: int = 0
    warned: int = 0
    """How many of the texts had a warning."""
    anonymous_faults: dict[Fault, int] = {}
    """How many of the requests without a user met each kind of fault."""

    @classmethod
    def total(cls, arm: str, tallies: Iterable[Self]) -> Self:
        """The sum of an arm's tallies."""
        own, total = [tally for tally in tallies if tally.arm == arm], cls(arm)
        for name in cls.__struct_fields__[1:]:
            values = [getattr(tally, name) for tally in own]
            is_histogram = isinstance(getattr(total, name), dict)
            setattr(
                total, name, sum(map(Counter, values), Counter()) if is_histogram else sum(values)
            )
        return total

    def answered(self, seconds: float, answer: Answer) -> None:
        step = round(log(max(seconds, 1e-6)) / _LATENCY_STEP)
        self.latencies[step] = self.latencies.get(step, 0) + 1
        self.degraded += bool(answer.degraded)
        self.texts += len(answer.texts)
        self.warned += sum(map(bool, answer.warnings))


def milliseconds(step: int) -> float:
    return 1000 * exp(step * _LATENCY_STEP)


class MemoryUse(Struct, frozen=True, array_like=True):
    """The memory that a request named, and whether its text was HTML or XML."""

    memory: MemoryId
    is_markup: bool


class Correctable(Struct, frozen=True, array_like=True):
    """A translation whose correction would go into a memory."""

    use: MemoryUse
    pair: str
    source: str
    translation: str


class ServedTranslation(Struct, frozen=True, array_like=True):
    """A translation that awaits feedback."""

    pair: str
    translation: str
    source: str | None
    """Kept only if corrections are."""
    arm: str = ""
    unit: str = ""
    is_markup: bool = False


class Sample(Struct, frozen=True, array_like=True):
    """A recent text on which to compare the arms."""

    pair: str
    source: str


class Score(Struct, frozen=True, array_like=True):
    time: float
    arm: str
    unit: str
    value: float
    corrected: bool = False


class Ballot(Struct, frozen=True, array_like=True):
    arms: tuple[str, str]
    winner: str | None


def new_ids(count: int, now: float | None = None) -> list[str]:
    """Random translation ids. Given `now`, they start with it, which tells their table."""
    if now is None:
        return [os.urandom(16).hex() for _ in range(count)]
    return [f"{int(now):08x}{os.urandom(12).hex()}" for _ in range(count)]


def time_of(item_id: str) -> int:
    return int(item_id[:8], 16) if _ID.fullmatch(item_id) else 0


class ExpiringTable(NamedTuple):
    """Users' text, in a table for each period, which expires `seconds` after its period ends."""

    name: str
    seconds: float

    def table(self, time: float) -> str:
        return f"{self.name}/{int(time // self._width)}"

    def expiry(self, time: float) -> float:
        return (time // self._width + 1) * self._width + self.seconds

    def tables(self, now: float) -> list[str]:
        """All that may exist, newest first."""
        return [self.table(now - age * self._width) for age in range(-1, _PERIODS + 2)]

    @property
    def _width(self) -> int:
        return ceil(self.seconds / _PERIODS)


UNASSIGNED = ExpiringTable("items", 3600 * FEEDBACK_HOURS)
"""Translations outside any experiment, if the operator keeps corrections."""
CORRECTABLE = ExpiringTable("correctable", 3600 * FEEDBACK_HOURS)
"""Translations whose request named a memory."""


class Tables:
    """An experiment's tables. They are named by its salt, since its name can be used again."""

    def __init__(self, experiment: Experiment) -> None:
        prefix, seconds = experiment.salt, 3600 * experiment.plan.feedback_hours
        self.items = ExpiringTable(f"{prefix}/items", seconds)
        self.samples = ExpiringTable(f"{prefix}/samples", seconds)
        self.tallies = f"{prefix}/tallies"
        self.scores = f"{prefix}/scores"
        self.ballots = f"{prefix}/ballots"
        self.users = {arm: f"{prefix}/users/{arm}" for arm in experiment.plan.arms}
        self.affected = {
            (arm, fault): f"{prefix}/{fault}/{arm}" for arm in self.users for fault in FAULTS
        }
        """The users of an arm who have met a kind of fault."""

    def drop_text(self, now: float) -> list[Drop]:
        return [*map(Drop, self.items.tables(now) + self.samples.tables(now))]

    def drop_results(self) -> list[Drop]:
        users = *self.users.values(), *self.affected.values()
        return [*map(Drop, (self.tallies, self.scores, self.ballots, *users))]
