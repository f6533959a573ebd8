"""The one pipeline: prepare, decoders side by side, the strategy's steps, finish."""

import asyncio
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, Protocol

from motet_gateway.strategies import answer_names, sized_for
from motet_shared.documents import Finished, FinishOptions, PrepareOptions, Translated
from motet_shared.errors import UnavailableError
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import (
    DECODE,
    FINISH,
    PREPARE,
    STEP_STAGES,
    Candidates,
    ModelId,
    Transport,
    provider,
)
from motet_shared.strategy import Decoding, ModelCard, Step, Strategy

# Only this many sentences of a request hold their intermediate lists at once.
_WINDOW = 512


class Cache(Protocol):
    """Answers by sentence. It never fails: what it cannot read is missing."""

    async def read(
        self, model: ModelId, strategy: Strategy, sentences: Sequence[Sentence]
    ) -> list[NBest | None]: ...

    async def write(
        self,
        model: ModelId,
        strategy: Strategy,
        sentences: Sequence[Sentence],
        answers: Sequence[NBest],
    ) -> None: ...

    async def aclose(self) -> None: ...


class Translations(NamedTuple):
    texts: list[Finished]
    degraded: list[str]
    """The services that did not answer."""


class Run:
    """The lists that a strategy has made for some sentences."""

    def __init__(self, transport: Transport, model: ModelId, sentences: Sequence[Sentence]) -> None:
        self._transport = transport
        self._model = model
        self._sentences = sentences
        self.lists: dict[str, list[NBest]] = {}
        """Under each name, a list for each sentence."""
        self.degraded: set[str] = set()

    async def follow(self, strategy: Strategy) -> None:
        if len(strategy.decodings) == 1:
            await self.decode(strategy.decodings[0])  # gather costs two more turns of the loop
        else:
            await asyncio.gather(*map(self.decode, strategy.decodings))
        for step in strategy.steps:
            await self.apply(step)

    async def decode(self, decoding: Decoding) -> None:
        try:
            lists = await self._transport.call(DECODE, self._model, decoding, self._sentences)
            self.lists[decoding.system] = lists
        except UnavailableError:
            self.degraded.add(provider(DECODE.service, decoding.system))

    async def apply(self, step: Step) -> None:
        inputs = [name for name in step.inputs if name in self.lists]
        if not inputs:
            return
        items = [
            Candidates(sentence, {name: self.lists[name][index] for name in inputs})
            for index, sentence in enumerate(self._sentences)
        ]
        try:
            stage = STEP_STAGES[step.service]
            self.lists[step.output] = await self._transport.call(stage, self._model, step, items)
        except UnavailableError:
            self.degraded.add(provider(step.service))

    async def answers(self, strategy: Strategy, systems: Sequence[str]) -> list[NBest]:
        """The strategy's answers or, if it is left with nothing, those of another system."""
        await self.follow(strategy)
        names = answer_names(strategy)
        for name in (*names, *systems):
            if not self.lists and name not in names:
                await self.decode(Decoding(name))
            if name in self.lists:
                return self.lists[name]
        raise UnavailableError(f"no decoder for {self._model.pair} answered: try again shortly")


class Pipeline:
    def __init__(self, transport: Transport, cache: Cache | None = None) -> None:
        self.transport = transport
        self._cache = cache

    async def translate(
        self, card: ModelCard, strategy: Strategy, texts: Sequence[str], alternatives: int = 0
    ) -> Translations:
        model = ModelId.of(card)
        strategy = sized_for(strategy, alternatives)
        documents = await self.transport.call(PREPARE, model, PrepareOptions(), texts)
        sentences = [sentence for document in documents for sentence in document.sentences]

        answers: list[NBest] = []
        degraded: set[str] = set()
        for start in range(0, len(sentences), _WINDOW):
            answers += await self._answer(
                card, strategy, sentences[start : start + _WINDOW], degraded
            )

        remaining = iter(answers)
        translated = [
            Translated(document, tuple(islice(remaining, len(document.sentences))))
            for document in documents
        ]
        options = FinishOptions(alternatives=alternatives)
        finished = await self.transport.call(FINISH, model, options, translated)
        return Translations(finished, sorted(degraded))

    async def _answer(
        self, card: ModelCard, strategy: Strategy, sentences: list[Sentence], degraded: set[str]
    ) -> list[NBest]:
        """A list for each sentence, from the cache where it has one. Adds to `degraded`."""
        model = ModelId.of(card)
        known: Sequence[NBest | None] = [None] * len(sentences)
        if self._cache:
            known = await self._cache.read(model, strategy, sentences)
        new = [sentence for sentence, hit in zip(sentences, known, strict=True) if hit is None]
        answers: list[NBest] = []
        if new:
            run = Run(self.transport, model, new)
            answers = await run.answers(strategy, card.systems)
            degraded |= run.degraded
            if self._cache and not run.degraded:
                await self._cache.write(model, strategy, new, answers)
        fresh = iter(answers)
        return [next(fresh) if hit is None else hit for hit in known]
