"""An experiment's report: each arm's figures, the confidence intervals and the verdict."""

import asyncio
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from math import ceil
from typing import Any

import msgspec
from pydantic import BaseModel, Field

from motet_gateway.experiments import statistics
from motet_gateway.experiments.records import Ballot, Score, Tables, Tally, milliseconds
from motet_gateway.experiments.schema import Experiment
from motet_gateway.experiments.statistics import ArmFeedback, Interval
from motet_gateway.store import Store

_LOOKS = 60


def _is_none(value: object) -> bool:
    return value is None


class Latency(BaseModel):
    """Milliseconds from the choice of arm to its answer."""

    p50: float
    p95: float
    p99: float


class ArmReport(BaseModel):
    """One arm's figures. A rate or mean is null while there is nothing to divide by."""

    model: str | None = Field(None, exclude_if=_is_none)
    strategy: str | None
    shadow: bool
    users: int = Field(description="Distinct values of `user`.")
    anonymous: int = Field(description="Requests without `user`: each is its own unit.")
    requests: int
    latency_ms: Latency | None
    degraded_rate: float | None
    error_rate: float | None
    warning_rate: float | None = Field(None, exclude_if=_is_none, description="Of its texts.")
    ratings: int
    corrections: int
    feedback_users: int = Field(description="The units that gave feedback.")
    mean_feedback: float | None = Field(description="The mean of those units' means.")
    disagreement_rate: float | None = Field(description="Of a shadow with the served arm.")
    dropped: int = Field(description="Requests that a shadow left out.")


class SampleRatio(BaseModel):
    """Whether the units are split as the weights say."""

    p_value: float | None
    alarm: bool


class Look(BaseModel):
    """An interim analysis: the intervals from the feedback up to a time."""

    time: float
    users: int
    intervals: list[Interval]


class Votes(BaseModel):
    """The blind votes between two arms. They are no part of the verdict."""

    wins: dict[str, int]
    ties: int


class Report(BaseModel):
    """The results so far. The intervals hold jointly at 95%, however often they are read."""

    verdict: str
    winner: str | None
    experiment: Experiment
    arms: dict[str, ArmReport]
    intervals: list[Interval]
    sample_ratio: SampleRatio
    votes: list[Votes]
    history: list[Look]


async def read_report(store: Store, experiment: Experiment) -> Report:
    tables = Tables(experiment)
    users = {arm: await store.size(table) for arm, table in tables.users.items()}
    kinds = {tables.tallies: Tally, tables.scores: Score, tables.ballots: Ballot}
    stored = await asyncio.gather(*map(store.items, kinds))
    records = map(_decoded, stored, kinds.values())  # lazy, so the thread decodes them
    return await asyncio.to_thread(lambda: make_report(experiment, users, *records))


def make_report(
    experiment: Experiment,
    users: Mapping[str, int],
    tallies: Sequence[Tally],
    scores: Sequence[Score],
    ballots: Sequence[Ballot] = (),
) -> Report:
    plan = experiment.plan
    by_arm = {name: ArmFeedback() for name in plan.live}
    history = _replay(scores, by_arm)
    kinds = Counter((score.arm, score.corrected) for score in scores)
    arms = {}
    for name, arm in plan.arms.items():
        total = Tally.total(name, tallies)
        feedback = by_arm.get(name, ArmFeedback())
        arms[name] = ArmReport(
            model=arm.model,
            strategy=arm.strategy,
            shadow=arm.shadow,
            users=users[name],
            anonymous=total.anonymous,
            requests=total.requests,
            latency_ms=_latency(total.latencies),
            degraded_rate=_rate(total.degraded, total.requests),
            error_rate=_rate(total.errors, total.requests),
            warning_rate=_rate(total.warned, total.texts),
            ratings=kinds[name, False],
            corrections=kinds[name, True],
            feedback_users=feedback.users,
            mean_feedback=feedback.mean if feedback.users else None,
            disagreement_rate=_rate(total.disagreed, total.compared),
            dropped=total.dropped,
        )
    p_value = statistics.sample_ratio(
        [arms[name].users + arms[name].anonymous for name in experiment.live],
        [arm.weight for arm in experiment.live.values()],
    )
    alarm = p_value is not None and p_value < statistics.ALARM_LEVEL
    intervals = statistics.compare(by_arm)
    deciding = [each for each in intervals if not {each.arm, each.against} & {*experiment.dropped}]
    winner = None if alarm else statistics.winner(deciding)
    return Report(
        verdict=_verdict(experiment, arms, deciding, winner, alarm),
        winner=winner,
        experiment=experiment,
        arms=arms,
        intervals=intervals,
        sample_ratio=SampleRatio(p_value=p_value, alarm=alarm),
        votes=_votes(ballots),
        history=history,
    )


def _replay(scores: Sequence[Score], by_arm: Mapping[str, ArmFeedback]) -> list[Look]:
    """Adds the scores in the order that they came, with an interim analysis at even steps."""
    step = ceil(len(scores) / _LOOKS)
    history = []
    for count, score in enumerate(sorted(scores, key=lambda score: score.time), 1):
        by_arm[score.arm].add(score.unit, score.value)
        if (len(scores) - count) % step == 0:
            users = sum(arm.users for arm in by_arm.values())
            history.append(Look(time=score.time, users=users, intervals=statistics.compare(by_arm)))
    return history


def _verdict(
    experiment: Experiment,
    arms: Mapping[str, ArmReport],
    intervals: Sequence[Interval],
    winner: str | None,
    alarm: bool,
) -> str:
    def named(names: Iterable[str]) -> str:
        labels = {name: experiment.plan.arms[name].label for name in sorted(names)}
        return " and ".join(
            name if name == label else f"{name} ({label})" for name, label in labels.items()
        )

    dropped = [f"Arm {named([arm])} was dropped: {why}." for arm, why in experiment.dropped.items()]
    if len(experiment.live) == 1 < len(experiment.plan.live):
        state = "was served after that" if experiment.stopped else "is served now"
        return " ".join([*dropped, f"Only arm {named(experiment.live)} {state}."])
    served = [arms[name] for name in experiment.live]
    undecided = "It stopped with too little data" if experiment.stopped else "Not enough data yet"
    return " ".join([*dropped, _comparison(served, intervals, winner, alarm, named, undecided)])


def _comparison(
    served: Sequence[ArmReport],
    intervals: Sequence[Interval],
    winner: str | None,
    alarm: bool,
    named: Callable[[Iterable[str]], str],
    undecided: str,
) -> str:
    if alarm:
        return "No verdict: the users are not split as the weights say, so the arms do not compare."
    if not intervals:
        return "No verdict: only one arm is served, and shadow arms get no feedback."
    losers = statistics.beaten(intervals)
    if winner:
        return f"Arm {named([winner])} is better than {named(losers)}."
    if losers:
        return f"{undecided} to name the best arm, but it is not {named(losers)}."
    if any(arm.feedback_users < statistics.MIN_USERS for arm in served):
        return f"{undecided}: each arm needs feedback from {statistics.MIN_USERS} users."
    most = max(max(-each.low, each.high) for each in intervals)
    return f"{undecided} to say which arm is better. They differ by at most {most:.3f}."


def _latency(counts: Mapping[int, int]) -> Latency | None:
    if not counts:
        return None
    steps = sorted(counts)
    reached = list(accumulate(counts[step] for step in steps))
    found = [steps[bisect_left(reached, part * reached[-1])] for part in (0.5, 0.95, 0.99)]
    p50, p95, p99 = (round(milliseconds(step), 2) for step in found)
    return Latency(p50=p50, p95=p95, p99=p99)


def _votes(ballots: Sequence[Ballot]) -> list[Votes]:
    counts = Counter((ballot.arms, ballot.winner) for ballot in ballots)
    return [
        Votes(wins={arm: counts[arms, arm] for arm in arms}, ties=counts[arms, None])
        for arms in sorted({ballot.arms for ballot in ballots})
    ]


def _rate(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _decoded(entries: Mapping[str, bytes], kind: type) -> list[Any]:
    return list(map(msgspec.msgpack.Decoder(kind).decode, entries.values()))
