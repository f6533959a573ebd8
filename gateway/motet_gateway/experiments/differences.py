"""Where the arms differ: recent texts, translated by each arm when the operator asks."""

import time
from collections.abc import Awaitable, Callable, Sequence

import msgspec

from motet_gateway.experiments.assignment import Splitter
from motet_gateway.experiments.records import Ballot, Sample, Tables
from motet_gateway.experiments.registry import check_arms
from motet_gateway.experiments.schema import Difference, Differences, Experiment, Vote
from motet_gateway.experiments.trial import SAMPLES, Answer
from motet_gateway.store import Put, Store
from motet_shared.cards import ModelCard
from motet_shared.errors import InputError, UnavailableError


async def find_differences(
    store: Store,
    experiment: Experiment,
    cards: Sequence[ModelCard],
    translate: Callable[[ModelCard, str, Sequence[str]], Awaitable[Answer]],
) -> Differences:
    """`translate` takes a model, the name of a strategy, and texts."""
    samples = await _recent_samples(store, experiment)
    rows = []
    for card in cards:
        sources = [sample.source for sample in samples if sample.pair == card.pair]
        if not sources:
            continue
        columns = {}
        for name, arm in experiment.plan.arms.items():
            answer = await translate(card, arm.strategy, sources)
            if answer.degraded:  # these would not be the arm's translations
                raise UnavailableError(f"{answer.degraded[0]} did not answer: try again shortly")
            columns[name] = answer.texts
        rows += [
            Difference(source, {name: texts[index].text for name, texts in columns.items()})
            for index, source in enumerate(sources)
        ]
    return Differences(len(rows), [row for row in rows if len(set(row.translations.values())) > 1])


async def take_vote(store: Store, experiment: Experiment, vote: Vote) -> None:
    first, second = sorted(vote.arms)
    check_arms(experiment, vote.arms)
    if first == second or vote.winner not in (first, second, None):
        raise InputError("a vote is between two arms: name one of them as `winner`, or null")
    key = Splitter(experiment).digest(f"{first}/{second}/{vote.source}").hex()
    ballot = msgspec.msgpack.encode(Ballot((first, second), vote.winner))
    await store.write([Put(Tables(experiment).ballots, {key: ballot})])


async def _recent_samples(store: Store, experiment: Experiment) -> Sequence[Sample]:
    samples: dict[Sample, None] = {}
    for table in Tables(experiment).samples.tables(time.time()):
        if len(samples) < SAMPLES:
            values = (await store.items(table)).values()
            samples |= {msgspec.msgpack.decode(value, type=Sample): None for value in values}
    return list(samples)[:SAMPLES]
