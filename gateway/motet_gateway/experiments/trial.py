"""A running experiment, as one gateway takes part in it."""

import secrets
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from motet_gateway.experiments.assignment import ArmAssigner, Unit
from motet_gateway.experiments.records import Sample, Tables, Tally
from motet_gateway.experiments.schema import Assignment, Experiment
from motet_gateway.experiments.shadows import ShadowQueue
from motet_gateway.experiments.write_buffer import WriteBuffer
from motet_shared.cards import ModelCard
from motet_shared.documents import FinishedText
from motet_shared.errors import InputError

SAMPLES = 100
"""How many recent texts are kept in each period, for comparing the arms."""

_SAMPLE_CHARACTERS = 500
_SAMPLE_SECONDS = 1.0  # between samples, once there are enough
_SHADOW_CHARACTERS = 2_000  # a job cannot be interrupted, so it must be short
_REMEMBERED_USERS = 10_000


class Answer(Protocol):
    @property
    def texts(self) -> Sequence[FinishedText]: ...

    @property
    def degraded(self) -> Sequence[str]: ...


Translate = Callable[[str], Awaitable[Answer]]
"""Translates a request by the named strategy."""


@dataclass
class Enrolment:
    """One request's assignment to an arm of a running experiment."""

    trial: "Trial"
    unit: Unit
    seconds: float = 0.0

    @property
    def strategy(self) -> str:
        return self.trial.experiment.plan.arms[self.unit.arm].strategy

    @property
    def assignment(self) -> Assignment:
        return Assignment(self.trial.experiment.name, self.unit.arm)

    @contextmanager
    def measuring(self) -> Iterator[None]:
        """Times the translation, or counts its failure against the arm."""
        start = time.perf_counter()
        try:
            yield
        except InputError:
            raise  # the client's fault, so it does not count against the arm
        except Exception:
            self.trial.count_request(self.unit).errors += 1
            raise
        self.seconds = time.perf_counter() - start


class Trial:
    """Assigns requests to one experiment's arms, and records this gateway's share of results."""

    def __init__(self, experiment: Experiment, buffer: WriteBuffer, shadows: ShadowQueue) -> None:
        self.update(experiment)
        self.tables = Tables(experiment)
        self._buffer = buffer
        self._shadows = shadows
        self._writer = secrets.token_hex(8)
        self._tallies = {name: Tally(name) for name in experiment.plan.arms}
        self._shadow_arms = [name for name, arm in experiment.plan.arms.items() if arm.shadow]
        self._users: set[str] = set()
        self._sampled = 0
        self._next_sample = 0.0
        self._applies: dict[tuple[str, str], bool] = {}
        self.is_open = True

    def update(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self._assigner = ArmAssigner(experiment)

    def close(self) -> None:
        self.is_open = False
        self._buffer.drop(self.tables.drop_text(time.time()))

    def assign(self, card: ModelCard, user: str | None) -> Enrolment | None:
        """The request's arm, or None if it is left out or the model lacks an arm's strategy."""
        model = card.name, card.version
        if model not in self._applies:
            plan = self.experiment.plan
            has_strategies = all(card.has_strategy(arm.strategy) for arm in plan.arms.values())
            self._applies[model] = has_strategies and plan.covers(card.pair)
        unit = self._assigner.assign(user) if self._applies[model] else None
        return Enrolment(self, unit) if unit else None

    def shadow(self, sources: Sequence[str], served: Answer, translate: Translate) -> None:
        for arm in self._shadow_arms:
            small = sum(map(len, sources)) <= _SHADOW_CHARACTERS
            if not (small and self._shadows.submit(partial(self._compare, arm, served, translate))):
                self._tally(arm).dropped += 1

    async def _compare(self, arm: str, served: Answer, translate: Translate) -> None:
        if not self.is_open:
            return
        start = time.perf_counter()
        try:
            answer = await translate(self.experiment.plan.arms[arm].strategy)
        except Exception:
            self._tally(arm).errors += 1
        else:
            tally = self._tally(arm)
            tally.answered(time.perf_counter() - start, bool(answer.degraded))
            for ours, theirs in zip(answer.texts, served.texts, strict=True):
                tally.compared += 1
                tally.disagreed += ours.text != theirs.text
        self._tally(arm).requests += 1

    def count_request(self, unit: Unit) -> Tally:
        tally = self._tally(unit.arm)
        tally.requests += 1
        if not unit.user:
            tally.anonymous += 1
        elif unit.user not in self._users:  # only saves a write: the table is the set
            if len(self._users) == _REMEMBERED_USERS:
                self._users.clear()
            if self._buffer.put(self.tables.users[unit.arm], unit.user, None):
                self._users.add(unit.user)
        return tally

    def _tally(self, arm: str) -> Tally:
        """The arm's tally, to be changed before the next await."""
        tally = self._tallies[arm]
        self._buffer.put_tally(self.tables.tallies, f"{self._writer}/{arm}", tally)
        return tally

    def sample(self, now: float, pair: str, sources: Sequence[str]) -> None:
        if self._sampled >= SAMPLES and now < self._next_sample:
            return
        table = self._buffer.current_table(self.tables.samples, now)
        for source in sources[:SAMPLES]:
            if 0 < len(source) <= _SAMPLE_CHARACTERS:
                self._buffer.put(table, str(self._sampled % SAMPLES), Sample(pair, source))
                self._sampled += 1
        self._next_sample = now + _SAMPLE_SECONDS
