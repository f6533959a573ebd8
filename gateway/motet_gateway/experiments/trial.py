"""A running experiment, as one gateway takes part in it."""

import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from motet_gateway.experiments.assignment import ArmAssigner, Unit
from motet_gateway.experiments.records import Answer, Fault, Sample, Tables, Tally
from motet_gateway.experiments.schema import Arm, Assignment, Experiment
from motet_gateway.experiments.shadows import ShadowQueue
from motet_gateway.experiments.write_buffer import WriteBuffer
from motet_shared.cards import ModelCard
from motet_shared.catalog import ModelCatalog
from motet_shared.errors import InputError

SAMPLES = 100
"""How many recent texts are kept in each period, for comparing the arms."""

_SAMPLE_CHARACTERS = 500
_SAMPLE_SECONDS = 1.0  # between samples, once there are enough
_SHADOW_CHARACTERS = 2_000  # a job cannot be interrupted, so it must be short
_REMEMBERED_USERS = 10_000

log = logging.getLogger("motet.gateway")

Translate = Callable[[Arm, ModelCard], Awaitable[Answer]]
"""Translates a request as an arm would, with the given model if the arm names none."""


@dataclass
class Enrolment:
    """One request's assignment to an arm of a running experiment."""

    trial: "Trial"
    unit: Unit
    card: ModelCard
    """The model for the arms that name none."""
    seconds: float = 0.0

    @property
    def arm(self) -> Arm:
        return self.trial.experiment.plan.arms[self.unit.arm]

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
            self.trial.count_fault(self.unit, "errors")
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
        self._users: set[tuple[str, str]] = set()
        self._sampled = 0
        self._next_sample = 0.0
        self._catalog: ModelCatalog | None = None
        self.is_open = True
        self.has_new_faults = False
        """Whether it has counted a fault since the guard last looked."""

    def update(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self._assigner = ArmAssigner(experiment)
        self._shadow_arms = [name for name, arm in experiment.arms.items() if arm.shadow]
        self._applies: dict[tuple[str, str], bool] = {}

    def close(self) -> None:
        self.is_open = False
        self._buffer.drop(self.tables.drop_text(time.time()))

    def assign(self, card: ModelCard, user: str | None, catalog: ModelCatalog) -> Enrolment | None:
        """The request's arm, or None if it is left out or an arm cannot be served."""
        model = card.name, card.version
        if catalog is not self._catalog:
            self._catalog, self._applies = catalog, {}
        if model not in self._applies:
            is_covered = self.experiment.plan.covers(card.pair)
            problem = find_obstacle(self.experiment, card, catalog) if is_covered else None
            if problem:
                log.warning("the experiment %s is paused: %s", self.experiment.name, problem)
            self._applies[model] = is_covered and not problem
        unit = self._assigner.assign(user) if self._applies[model] else None
        return Enrolment(self, unit, card) if unit else None

    def shadow(
        self, card: ModelCard, sources: Sequence[str], served: Answer, translate: Translate
    ) -> None:
        for arm in self._shadow_arms:
            small = sum(map(len, sources)) <= _SHADOW_CHARACTERS
            job = partial(self._compare, arm, card, served, translate)
            if not (small and self._shadows.submit(job)):
                self._tally(arm).dropped += 1

    async def _compare(
        self, arm: str, card: ModelCard, served: Answer, translate: Translate
    ) -> None:
        if not self.is_open:
            return
        start = time.perf_counter()
        try:
            answer = await translate(self.experiment.plan.arms[arm], card)
        except Exception:
            self._tally(arm).errors += 1
        else:
            tally = self._tally(arm)
            tally.answered(time.perf_counter() - start, answer)
            for ours, theirs in zip(answer.texts, served.texts, strict=True):
                tally.compared += 1
                tally.disagreed += ours.text != theirs.text
        self._tally(arm).requests += 1

    def count_request(self, unit: Unit) -> Tally:
        tally = self._tally(unit.arm)
        tally.requests += 1
        if not unit.user:
            tally.anonymous += 1
        else:
            self._add_user(self.tables.users[unit.arm], unit.user)
        return tally

    def count_fault(self, unit: Unit, fault: Fault) -> None:
        if unit.user:
            self.has_new_faults |= self._add_user(self.tables.affected[unit.arm, fault], unit.user)
        else:
            counts = self._tally(unit.arm).anonymous_faults
            counts[fault], self.has_new_faults = counts.get(fault, 0) + 1, True

    def _add_user(self, table: str, user: str) -> bool:
        """Whether it wrote. Remembering users only saves writes: the table is the set."""
        if (table, user) in self._users or not self._buffer.put(table, user, None):
            return False
        if len(self._users) == _REMEMBERED_USERS:
            self._users.clear()
        self._users.add((table, user))
        return True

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


def find_obstacle(experiment: Experiment, card: ModelCard, catalog: ModelCatalog) -> str | None:
    """Why an arm cannot be served, if one cannot. `card` is the model for arms that name none."""
    for name, arm in experiment.arms.items():
        try:
            model = catalog.find(arm.model) if arm.model else None
        except InputError:
            return f"{arm.model}, the model of arm {name}, is not served"
        # A version never changes, and its strategy was checked at the start.
        if arm.strategy and "@" not in (arm.model or ""):
            own = catalog.by_name[model.name] if model else card
            if not own.has_strategy(arm.strategy):
                return f"{own.name} does not have {arm.strategy}, the strategy of arm {name}"
    return None
