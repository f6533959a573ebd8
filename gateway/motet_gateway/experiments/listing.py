"""The list of experiments, with their verdicts and with what their promotions have put in force."""

import time

from pydantic import BaseModel, Field

from motet_gateway.experiments.report import read_report
from motet_gateway.experiments.schema import Experiment
from motet_gateway.store import Store

_LATE_SECONDS = 60  # after a stop, for gateways to write their last counts


class InForce(BaseModel):
    """What a pair's requests get, unless they, their key or a running experiment choose."""

    model: str = Field(description="As name@version.")
    strategy: str
    model_from: str | None = Field(None, description="The experiment that promoted the model.")
    strategy_from: str | None = Field(None, description="The one that promoted the strategy.")


class Standing(BaseModel):
    """Where a promoted arm is in force and, where it is not, what is."""

    pairs: list[str] = Field(description="Those that get its model or its strategy.")
    summary: str


class Listing(BaseModel):
    """Every experiment, and the default strategy and model of each language pair."""

    experiments: list[Experiment]
    defaults: dict[str, str]
    models: dict[str, str] = Field(description="By pair, as name@version.")
    verdicts: dict[str, str] = Field(description="By experiment.")
    promotions: dict[str, Standing] = Field(description="By experiment.")


class Verdicts:
    """A verdict takes every score to compute, so that of a stopped experiment is remembered."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._final: dict[str, str] = {}

    async def of(self, experiment: Experiment) -> str:
        if verdict := self._final.get(experiment.salt):
            return verdict
        verdict = (await read_report(self._store, experiment)).verdict
        if experiment.stopped and time.time() > experiment.stopped + _LATE_SECONDS:
            self._final[experiment.salt] = verdict
        return verdict


def find_standing(experiment: Experiment, in_force: dict[str, InForce]) -> Standing:
    arm = experiment.plan.arms[experiment.promoted or ""]
    held, lost = [], []
    for pair, now in in_force.items():
        if not experiment.plan.covers(pair):
            continue
        parts = [(now.model, now.model_from)] if arm.model else []
        parts += [(now.strategy, now.strategy_from)] if arm.strategy else []
        others = [_with_source(what, source) for what, source in parts if source != experiment.name]
        if len(others) < len(parts):
            held.append(pair)
        if others:
            lost.append(f"{pair} uses {' and '.join(others)}")
    if held:
        summary = ", but ".join([f"in force on {' and '.join(held)}", *lost])
    else:
        summary = f"but not in force: {', '.join(lost) or 'its pair is not served'}"
    return Standing(pairs=held, summary=summary)


def describe_change(before: dict[str, InForce], after: dict[str, InForce]) -> str:
    """What a promotion, or its undoing, did to the pairs that it covers."""
    changed = [
        f"{pair} now uses {now.model} with {now.strategy}."
        for pair, now in after.items()
        if not (was := before.get(pair)) or (was.model, was.strategy) != (now.model, now.strategy)
    ]
    unchanged = (
        f"{pair} still uses {_with_source(now.model, now.model_from)} "
        f"with {_with_source(now.strategy, now.strategy_from)}"
        for pair, now in after.items()
    )
    return " ".join(changed) or f"Nothing changes: {'; '.join(unchanged) or 'no model is served'}."


def _with_source(what: str, experiment: str | None) -> str:
    return f"{what} (promoted in {experiment})" if experiment else what
