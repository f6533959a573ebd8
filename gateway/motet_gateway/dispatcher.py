"""The one path from a request to its translations, for every route and for the Python API."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from motet_gateway.pipeline import Pipeline
from motet_gateway.schema import Arm, TranslateRequest
from motet_gateway.strategies import DEFAULT_STRATEGY, find_card, find_strategy
from motet_shared.documents import Finished, FinishOptions
from motet_shared.stages import ModelId
from motet_shared.strategy import ModelCard


class Job(NamedTuple):
    """The texts of a request that one model translates."""

    card: ModelCard
    texts: Sequence[str]
    ids: Sequence[str]
    strategy: str | None
    """The strategy that the request named, if any."""
    user: str | None


class Outcome(NamedTuple):
    """What one strategy made of a job."""

    strategy: str
    texts: list[Finished]
    degraded: list[str]
    experiment: Arm | None = None


Attempt = Callable[[str], Awaitable[Outcome]]
"""Runs a job under the named strategy. It can be called again, also after the reply is sent."""

Chooser = Callable[[Job, Attempt], Awaitable[Outcome]]
"""Picks a job's strategy, and runs it."""


def as_requested(job: Job, attempt: Attempt) -> Awaitable[Outcome]:
    return attempt(DEFAULT_STRATEGY if job.strategy is None else job.strategy)


class Answer(NamedTuple):
    """The translation of one text."""

    id: str
    text: str
    alternatives: tuple[str, ...]


class Answers(NamedTuple):
    items: list[Answer]
    strategy: str
    model: str
    degraded: list[str]
    experiment: Arm | None


class Dispatcher:
    def __init__(self, pipeline: Pipeline, choose: Chooser = as_requested) -> None:
        self.transport = pipeline.transport
        self._pipeline = pipeline
        self._choose = choose

    async def translate(self, request: TranslateRequest) -> Answers:
        card = find_card(await self.transport.cards(), request.source, request.target)
        texts = request.texts
        job = Job(
            card, texts, [secrets.token_hex(16) for _ in texts], request.strategy, request.user
        )
        finish = FinishOptions(alternatives=request.alternatives or 0)

        async def attempt(name: str) -> Outcome:
            strategy = find_strategy(card, name)
            return Outcome(name, *await self._pipeline.translate(card, strategy, texts, finish))

        outcome = await self._choose(job, attempt)
        items = [
            Answer(key, finished.text, finished.alternatives)
            for key, finished in zip(job.ids, outcome.texts, strict=True)
        ]
        model = str(ModelId.of(card))
        return Answers(items, outcome.strategy, model, outcome.degraded, outcome.experiment)
