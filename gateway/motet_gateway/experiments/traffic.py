"""The hook around every translation. It reads only memory, and never waits for the store."""

import time
from collections.abc import Sequence
from typing import Generic, NamedTuple

from motet_gateway.experiments.journal import Journal
from motet_gateway.experiments.records import UNASSIGNED, Item, new_ids
from motet_gateway.experiments.registry import Registry, default_strategy
from motet_gateway.experiments.schema import Assignment, Experiment
from motet_gateway.experiments.shadows import Shadows
from motet_gateway.experiments.trial import Answer, Result, Translate, Trial
from motet_gateway.store import Change, Store
from motet_shared.serving.batching import Batcher
from motet_shared.strategy import ModelCard

SYNC_SECONDS = 0.2
"""How often a gateway reads the experiments and writes its journal."""

SETTLE_SECONDS = 2.5 * SYNC_SECONDS
"""Gateways know nothing of each other, so one waits this long for the rest to catch up."""


class Served(NamedTuple, Generic[Result]):
    result: Result
    strategy: str
    ids: list[str]
    experiment: Assignment | None = None


class Experiments:
    def __init__(self, store: Store, keep_corrections: bool = False) -> None:
        self.store = store
        self.keep_corrections = keep_corrections
        self.registry = Registry(store)
        self._journal = Journal(store)
        self.shadows = Shadows()
        self.trials: dict[str, Trial] = {}
        """The running experiments, by their salt."""
        self._promoted: list[Experiment] = []
        # One at a time, or an older reading of the experiments could undo a newer one.
        self._batcher = Batcher(slots=1, smallest=256, largest=256)

    async def serve(
        self,
        card: ModelCard,
        strategy: str | None,
        user: str | None,
        sources: Sequence[str],
        translate: Translate[Result],
    ) -> Served[Result]:
        """Translates by the request's own strategy, or else its arm's, or else the default."""
        self.shadows.begun += 1
        try:
            if strategy is None:
                for trial in self.trials.values():
                    if unit := trial.assign(card, user):
                        experiment = trial.experiment
                        result = await trial.run(unit, translate)
                        trial.shadow(sources, result, translate)
                        return Served(
                            result,
                            experiment.plan.arms[unit.arm].strategy,
                            trial.shelve(unit, card.pair, sources, result, self.keep_corrections),
                            Assignment(experiment.name, unit.arm),
                        )
                strategy = default_strategy(self._promoted, card)
            result = await translate(strategy)
            return Served(result, strategy, self._unassigned_ids(card.pair, sources, result))
        finally:
            self.shadows.ended += 1

    async def sync(self) -> None:
        """Takes up what has started or stopped, and writes what has been served."""
        await self._batcher.submit("sync", self._sync, [None])

    async def commit(self, changes: Sequence[Change]) -> None:
        """Writes changes now. Those of concurrent callers share one wait for the disk."""
        await self._batcher.submit("commit", self._commit, changes)

    async def _commit(self, changes: list[Change]) -> Sequence[object]:
        await self.store.write(changes)
        return changes

    async def _sync(self, callers: list[None]) -> list[None]:
        experiments = (await self.registry.read()).values()
        self._promoted = [each for each in experiments if each.promoted]
        running = {each.salt: each for each in experiments if not each.stopped}
        for salt in self.trials.keys() - running.keys():
            self.trials.pop(salt).close()
        for salt, experiment in running.items():
            if salt not in self.trials:
                self.trials[salt] = Trial(experiment, self._journal, self.shadows)
            elif experiment != self.trials[salt].experiment:
                self.trials[salt].follow(experiment)
        await self._journal.flush()
        return callers

    def _unassigned_ids(self, pair: str, sources: Sequence[str], answer: Answer) -> list[str]:
        if not self.keep_corrections:
            return new_ids(len(sources))
        now = time.time()
        ids = new_ids(len(sources), now)
        table = self._journal.shelf_table(UNASSIGNED, now)
        for key, source, each in zip(ids, sources, answer.texts, strict=True):
            self._journal.put(table, key, Item(pair, each.text, source))
        return ids
