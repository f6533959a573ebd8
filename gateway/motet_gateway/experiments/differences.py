"""Where the arms differ: recent texts, translated by each arm when the operator asks."""

import time
from collections.abc import Awaitable, Callable, Sequence
from itertools import combinations

import msgspec
from pydantic import BaseModel, Field

from motet_gateway.experiments.assignment import ArmAssigner
from motet_gateway.experiments.records import Answer, Ballot, Sample, Tables
from motet_gateway.experiments.registry import check_arms
from motet_gateway.experiments.schema import Arm, Experiment
from motet_gateway.experiments.trial import SAMPLES
from motet_gateway.store import Put, Store
from motet_shared.cards import ModelCard
from motet_shared.errors import InputError, UnavailableError


class Difference(BaseModel):
    """A recent text on which arms disagree."""

    source: str
    translations: dict[str, str] = Field(description="By arm.")
    unvoted: list[tuple[str, str]] = Field(description="Each two arms that differ and lack a vote.")


class Differences(BaseModel):
    """Recent texts, translated again by every arm."""

    salt: str = Field(description="The experiment's. Votes sent to it never reach another.")
    compared: int
    differences: list[Difference]


class Vote(BaseModel, extra="forbid"):
    """Which of two arms translated a text better. A repeat replaces it."""

    source: str
    arms: list[str] = Field(min_length=2, max_length=2)
    winner: str | None = Field(description="Null for a tie.")


async def find_differences(
    store: Store,
    experiment: Experiment,
    cards: Sequence[ModelCard],
    translate: Callable[[ModelCard, Arm, Sequence[str]], Awaitable[Answer]],
) -> Differences:
    """`translate` takes the model for an arm that names none, an arm, and texts."""
    samples = await _recent_samples(store, experiment)
    rows: list[tuple[str, dict[str, str]]] = []
    for card in cards:
        sources = [sample.source for sample in samples if sample.pair == card.pair]
        if not sources:
            continue
        columns = {}
        for name, arm in experiment.arms.items():
            answer = await translate(card, arm, sources)
            if answer.degraded:  # these would not be the arm's translations
                raise UnavailableError(f"{answer.degraded[0]} did not answer: try again shortly")
            columns[name] = [each.text for each in answer.texts]
        rows += [
            (source, dict(zip(columns, texts, strict=True)))
            for source, *texts in zip(sources, *columns.values(), strict=True)
        ]
    voted, different = await store.items(Tables(experiment).ballots), []
    for source, by_arm in rows:
        rivals = [(a, b) for a, b in combinations(sorted(by_arm), 2) if by_arm[a] != by_arm[b]]
        unvoted = [arms for arms in rivals if _ballot_key(experiment, arms, source) not in voted]
        if rivals:
            different.append(Difference(source=source, translations=by_arm, unvoted=unvoted))
    return Differences(salt=experiment.salt, compared=len(rows), differences=different)


async def record_vote(store: Store, experiment: Experiment, vote: Vote) -> None:
    first, second = sorted(vote.arms)
    check_arms(experiment, vote.arms)
    if first == second or vote.winner not in (first, second, None):
        raise InputError("a vote is between two arms: name one of them as `winner`, or null")
    key = _ballot_key(experiment, (first, second), vote.source)
    ballot = msgspec.msgpack.encode(Ballot((first, second), vote.winner))
    await store.write([Put(Tables(experiment).ballots, {key: ballot})])


def _ballot_key(experiment: Experiment, arms: tuple[str, str], source: str) -> str:
    return ArmAssigner(experiment).digest("/".join([*arms, source])).hex()


async def _recent_samples(store: Store, experiment: Experiment) -> Sequence[Sample]:
    samples: dict[Sample, None] = {}
    for table in Tables(experiment).samples.tables(time.time()):
        if len(samples) < SAMPLES:
            values = (await store.items(table)).values()
            samples |= {msgspec.msgpack.decode(value, type=Sample): None for value in values}
    return list(samples)[:SAMPLES]
