"""Assigns requests before translation and records them after it, without waiting for the store."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress

from motet_gateway.errors import HttpError
from motet_gateway.experiments.corrections import Correction, keep_correction
from motet_gateway.experiments.guard import find_worse_arm, read_counts
from motet_gateway.experiments.records import (
    CORRECTABLE,
    UNASSIGNED,
    Answer,
    Correctable,
    MemoryUse,
    ServedTranslation,
    new_ids,
)
from motet_gateway.experiments.registry import ExperimentRegistry
from motet_gateway.experiments.review import ReviewItem, ReviewQueue
from motet_gateway.experiments.schema import Experiment
from motet_gateway.experiments.shadows import ShadowQueue
from motet_gateway.experiments.trial import Enrolment, Translate, Trial
from motet_gateway.experiments.write_buffer import WriteBuffer
from motet_gateway.store import Change, Store
from motet_gateway.store.memories import MemoryId
from motet_shared.cards import ModelCard
from motet_shared.catalog import ModelCatalog
from motet_shared.serving.batching import Batcher

SYNC_SECONDS = 0.2
"""How often a gateway reads the experiments and flushes its write buffer."""

SETTLE_SECONDS = 2.5 * SYNC_SECONDS
"""How long a change takes to reach every gateway."""

log = logging.getLogger("motet.gateway")


class Experiments:
    """One gateway's view of the running and promoted experiments."""

    def __init__(self, store: Store, keep_corrections: bool = False) -> None:
        self.store = store
        self.keep_corrections = keep_corrections
        """Whether corrections are kept for good, as a corpus."""
        self.registry = ExperimentRegistry(store)
        self.review = ReviewQueue(store)
        self._buffer = WriteBuffer(store)
        self.shadows = ShadowQueue()
        self.trials: dict[str, Trial] = {}
        """The running experiments, by their salt."""
        self.promoted: list[Experiment] = []
        # One at a time, or an older reading of the experiments could undo a newer one.
        self._batcher = Batcher(slots=1, smallest=256, largest=256)

    @property
    def takes_corrections(self) -> bool:
        """Whether they are kept, as a corpus or only for review."""
        return self.keep_corrections or self.review.settings.corrections

    def correction_changes(self, item: ReviewItem) -> list[Change]:
        """What keeps a correction, as far as the operator has asked for that."""
        changes: list[Change] = []
        if self.keep_corrections:
            correction = Correction(item.source, item.correction or "")
            changes.append(keep_correction(item.pair, item.id, correction))
        if self.takes_corrections and item.is_short:
            changes.append(self.review.put("corrections", [item]))
        return changes

    def assign(self, card: ModelCard, user: str | None, catalog: ModelCatalog) -> Enrolment | None:
        """The request's arm, if a running experiment includes it."""
        enrolments = (each.assign(card, user, catalog) for each in self.trials.values())
        return next(filter(None, enrolments), None)

    @contextmanager
    def serving(self, enrolment: Enrolment | None) -> Iterator[None]:
        """Holds shadow arms back while a request is translated, and measures it for its arm."""
        self.shadows.begun += 1
        try:
            with enrolment.measuring() if enrolment else nullcontext():
                yield
        finally:
            self.shadows.ended += 1

    def record(
        self,
        enrolment: Enrolment | None,
        pair: str,
        sources: Sequence[str],
        answer: Answer,
        shadow: Translate,
        memory: MemoryId | None = None,
        is_markup: bool = False,
    ) -> list[str]:
        """Counts an answer, queues the shadow arms, and returns an id for each translation."""
        if self.review.settings.warnings and any(answer.warnings):
            self.review.note_warnings(pair, sources, answer, is_markup)
        keeps_sources = self.takes_corrections
        if not (enrolment or keeps_sources or memory):
            return new_ids(len(sources))
        now = time.time()
        ids = new_ids(len(sources), now)
        if memory:
            table, use = self._buffer.current_table(CORRECTABLE, now), MemoryUse(memory, is_markup)
            for key, source, each in zip(ids, sources, answer.texts, strict=True):
                self._buffer.put(table, key, Correctable(use, pair, source, each.text))
            if not (enrolment or keeps_sources):
                return ids
        items, arm, user = UNASSIGNED, "", ""
        if enrolment:
            trial, unit = enrolment.trial, enrolment.unit
            trial.count_request(unit).answered(enrolment.seconds, answer)
            if any(answer.warnings):
                trial.count_fault(unit, "warnings")
            trial.shadow(enrolment.card, sources, answer, shadow)
            if not trial.is_open:  # it was stopped meanwhile, and its text deleted
                return ids
            trial.sample(now, pair, sources)
            items, arm, user = trial.tables.items, unit.arm, unit.user or ids[0]
        table = self._buffer.current_table(items, now)
        for key, source, each in zip(ids, sources, answer.texts, strict=True):
            kept = source if keeps_sources else None
            served = ServedTranslation(pair, each.text, kept, arm, user, is_markup)
            self._buffer.put(table, key, served)
        return ids

    async def sync(self) -> None:
        """Reads which experiments are running, and flushes the write buffer."""
        await self._batcher.submit("sync", self._sync, [None])

    async def commit(self, changes: Sequence[Change]) -> None:
        """Writes changes now. Those of concurrent callers share one wait for the disk."""
        await self._batcher.submit("commit", self._commit, changes)

    async def _commit(self, changes: list[Change]) -> Sequence[object]:
        await self.store.write(changes)
        return changes

    async def _sync(self, callers: list[None]) -> list[None]:
        experiments = (await self.registry.read()).values()
        self.promoted = [each for each in experiments if each.promoted]
        running = {each.salt: each for each in experiments if not each.stopped}
        for salt in self.trials.keys() - running.keys():
            self.trials.pop(salt).close()
        for salt, experiment in running.items():
            if salt not in self.trials:
                self.trials[salt] = Trial(experiment, self._buffer, self.shadows)
            elif experiment != self.trials[salt].experiment:
                self.trials[salt].update(experiment)
        # Chosen before the flush, so that the store has every fault that the guard is to see.
        faulty = [trial for trial in self.trials.values() if trial.has_new_faults]
        for trial in faulty:
            trial.has_new_faults = False
        await self._buffer.flush()
        for trial in faulty:
            await self._guard(trial)
        return callers

    async def _guard(self, trial: Trial) -> None:
        experiment = trial.experiment
        if not experiment.plan.guard or len(experiment.live) < 2:
            return
        if worse := find_worse_arm(await read_counts(self.store, experiment)):
            with suppress(HttpError):  # another gateway, or the operator, came first
                trial.update(await self.registry.drop(experiment.salt, *worse))
                log.warning("the experiment %s dropped arm %s: %s", experiment.name, *worse)
