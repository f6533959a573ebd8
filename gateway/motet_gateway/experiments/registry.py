"""The stored list of experiments. It is one entry, which changes by compare-and-swap."""

import secrets
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count

import msgspec

from motet_gateway.errors import HttpError
from motet_gateway.experiments.schema import Experiment, Plan, PromotedModel
from motet_gateway.store import Store
from motet_shared.errors import InputError

_ENTRY = ("experiments", "all")

Entries = dict[str, Experiment]
"""By name, oldest first, except that a promotion moves its experiment to the end."""


class ExperimentRegistry:
    """In place of a name, an experiment can be given by its salt, which is never used again."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def read(self) -> Entries:
        return _decode(await self._store.get(*_ENTRY))

    async def find(self, name: str) -> Experiment:
        return _find(await self.read(), name)

    async def start(self, name: str, plan: Plan) -> Experiment:
        """Starts an experiment, or changes the traffic share of one that is running."""
        fresh = Experiment(name, plan, secrets.token_hex(16), time.time())

        def start(entries: Entries) -> Experiment:
            for other in entries.values():
                if other.stopped or not (other.name == name or other.plan.covers(plan.pair)):
                    continue
                if other.name != name:
                    scope = other.plan.pair or "every pair"
                    raise HttpError(409, f"{other.name} is running on {scope}: stop it first")
                # Its own plan is kept, since the order of its arms decides assignment.
                if (widened := replace(other.plan, traffic=plan.traffic)) == plan:
                    return replace(other, plan=widened)
                raise HttpError(
                    409, f"{name} is running, so only its traffic share can change: stop it first"
                )
            if name in entries:
                _rename_stopped(entries, name)
            return fresh

        return await self._change(start)

    async def set_traffic(self, name: str, traffic: float) -> Experiment:
        def set_traffic(entries: Entries) -> Experiment:
            experiment = _running(_find(entries, name))
            return replace(experiment, plan=replace(experiment.plan, traffic=traffic))

        return await self._change(set_traffic)

    async def stop(self, name: str) -> Experiment:
        return await self._change(lambda entries: _stopped(_find(entries, name)))

    async def drop(self, name: str, arm: str, reason: str) -> Experiment:
        """Sends an arm no more traffic."""

        def drop(entries: Entries) -> Experiment:
            experiment = _running(_find(entries, name))
            check_arms(experiment, [arm])
            if list(experiment.live) == [arm]:
                raise HttpError(409, f"{arm} is the last arm that is served: stop the experiment")
            return replace(experiment, dropped={arm: reason} | experiment.dropped)

        return await self._change(drop)

    async def promote(self, name: str, arm: str, model: PromotedModel | None = None) -> Experiment:
        """Stops the experiment, and makes an arm's strategy and `model` its pairs' defaults."""

        def promote(entries: Entries) -> Experiment:
            experiment = entries.pop(_find(entries, name).name)
            check_arms(experiment, [arm])
            return replace(_stopped(experiment), promoted=arm, promoted_model=model)

        return await self._change(promote)

    async def narrow_promotion(self, seen: Experiment, model: PromotedModel | None) -> Experiment:
        """Records what is left of a promoted model, unless the experiment has changed meanwhile."""

        def narrow(entries: Entries) -> Experiment:
            found = _find(entries, seen.name)
            return replace(found, promoted_model=model) if found == seen else found

        return await self._change(narrow)

    async def undo(self, name: str) -> Experiment:
        def undo(entries: Entries) -> Experiment:
            if not (found := _find(entries, name)).promoted:
                raise HttpError(
                    409, f"no arm of {found.name} is promoted: there is nothing to undo"
                )
            return replace(found, promoted=None, promoted_model=None)

        return await self._change(undo)

    async def forget(self, name: str) -> Experiment:
        def forget(entries: Entries) -> Experiment:
            if (found := _find(entries, name)).promoted:
                raise HttpError(409, f"an arm of {found.name} is promoted: undo that first")
            return _stopped(entries.pop(found.name))

        return await self._change(forget, keep=False)

    async def _change(
        self, change: Callable[[Entries], Experiment], keep: bool = True
    ) -> Experiment:
        while True:
            old = await self._store.get(*_ENTRY)
            entries = _decode(old)
            experiment = change(entries)
            if keep:
                entries[experiment.name] = experiment
            if await self._store.swap(*_ENTRY, old, msgspec.json.encode(entries)):
                return experiment


def check_arms(experiment: Experiment, arms: Iterable[str]) -> None:
    if not set(arms) <= set(experiment.plan.arms):
        names = ", ".join(experiment.plan.arms)
        raise InputError(f"{experiment.name} has no such arm: choose from {names}")


def _decode(value: bytes | None) -> Entries:
    return msgspec.json.decode(value, type=Entries) if value else {}


def _find(entries: Entries, name: str) -> Experiment:
    by_salt = (each for each in entries.values() if each.salt == name)
    if not (found := entries.get(name) or next(by_salt, None)):
        raise HttpError(404, "no experiment has that name: see the list of experiments")
    return found


def _running(experiment: Experiment) -> Experiment:
    if experiment.stopped:
        raise HttpError(409, f"{experiment.name} has stopped, so none of its arms gets traffic")
    return experiment


def _stopped(experiment: Experiment) -> Experiment:
    return replace(experiment, stopped=experiment.stopped or time.time())


def _rename_stopped(entries: Entries, name: str) -> None:
    """Renames a stopped experiment to `name.1` or the like, in its place in the order."""
    free = next(each for number in count(1) if (each := f"{name}.{number}") not in entries)
    experiments = (entries | {name: replace(entries[name], name=free)}).values()
    entries.clear()
    entries.update((each.name, each) for each in experiments)
