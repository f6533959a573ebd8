"""The one pipeline: prepare, answer each sentence from a memory, the cache or a run, finish."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from motet_gateway.memories.index import MemoryIndex
from motet_gateway.memories.match import MemoryMatch
from motet_gateway.translation.memory import joined_matches
from motet_gateway.translation.recall import recall
from motet_gateway.translation.run import Run, Trace
from motet_gateway.translation.strategies import DEFAULT_STRATEGY, list_size, sized_for
from motet_shared.cards import ModelCard, ModelId
from motet_shared.documents import (
    Document,
    FinishedText,
    FinishOptions,
    PrepareOptions,
    TranslatedDocument,
)
from motet_shared.meaning.contracts import CheckedList, MeaningWarning
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.serving import metrics
from motet_shared.stages import FINISH, PREPARE, Item, Transport
from motet_shared.strategy import Strategy

# One group of texts is decoded while Python prepares or finishes another.
_GROUP_TEXTS, _GROUPS_AT_ONCE = 256, 2
# Only this many sentences of a group hold their intermediate lists at once.
_WINDOW = 512

MEMORY = "memory"
"""The name of the list that is an exact match."""

PLAIN_PREPARE = PrepareOptions()
PLAIN_FINISH = FinishOptions()


class Cache(Protocol):
    """Answers by sentence. It never fails: what it cannot read is missing."""

    async def read(
        self, model: ModelId, strategy: Strategy, sentences: Sequence[Sentence]
    ) -> list[CheckedList | None]: ...

    async def write(
        self,
        model: ModelId,
        strategy: Strategy,
        sentences: Sequence[Sentence],
        answers: Sequence[CheckedList],
    ) -> None: ...

    async def aclose(self) -> None: ...


class PipelineOutput(NamedTuple):
    texts: list[FinishedText]
    degraded: list[str]
    """The services that did not answer."""
    warnings: Sequence[tuple[MeaningWarning, ...]] = ()
    """Those of each text."""
    trace: Trace | None = None
    matches: Sequence[MemoryMatch] = ()
    """That of each text, if there was a memory."""


class Pipeline:
    def __init__(self, transport: Transport, cache: Cache | None = None) -> None:
        self.transport = transport
        self._cache = cache

    async def translate(
        self,
        card: ModelCard,
        strategy: Strategy,
        texts: Sequence[str],
        finish: FinishOptions = PLAIN_FINISH,
        prepare: PrepareOptions = PLAIN_PREPARE,
        trace: Trace | None = None,
        memory: MemoryIndex | None = None,
    ) -> PipelineOutput:
        """With a trace to fill in, every list is made anew, and none comes from the cache."""
        run = partial(self._translate_group, card, strategy, finish, prepare, trace, memory)
        if trace or len(texts) <= _GROUP_TEXTS:
            output = await run(texts)
        else:
            output = await _in_groups(run, texts)
        for name in output.degraded:
            metrics.DEGRADED.labels(name).inc()
        return output

    async def _translate_group(
        self,
        card: ModelCard,
        strategy: Strategy,
        finish: FinishOptions,
        prepare: PrepareOptions,
        trace: Trace | None,
        memory: MemoryIndex | None,
        texts: Sequence[str],
    ) -> PipelineOutput:
        model = ModelId.of(card)
        size = list_size(finish.alternatives)
        started = time.perf_counter()
        documents = await self.transport.call(PREPARE, model, prepare, texts)
        sentences = [sentence for document in documents for sentence in document.sentences]
        if trace:
            trace.add_time(PREPARE.name, started)

        answers: list[CheckedList] = []
        matches: list[MemoryMatch] = []
        names = partial(self._translate_names, card, strategy)
        degraded: set[str] = set()
        layouts = (
            [layout for document in documents for layout in document.layouts] if memory else []
        )
        for start in range(0, len(sentences), _WINDOW):
            rows = slice(start, start + _WINDOW)
            exact: Sequence[CheckedList | None] = [None] * len(sentences[rows])
            if memory:
                found = await recall(
                    self.transport, card, memory, sentences[rows], layouts[rows], names
                )
                sentences[rows], exact = found.sentences, found.answers
                matches += found.matches
            answers += await self._answer(
                card, strategy, size, sentences[rows], exact, degraded, trace
            )
        by_text: list[MemoryMatch] = []
        if memory:
            documents = _with_sentences(documents, sentences)
            parts = iter(matches)
            by_text = [joined_matches([*islice(parts, len(d.sentences))]) for d in documents]

        remaining = iter(answers)
        translated, warnings = [], []
        for document in documents:
            own = list(islice(remaining, len(document.sentences)))
            translated.append(TranslatedDocument(document, tuple(each.nbest for each in own)))
            warnings.append(tuple(warning for each in own for warning in each.warnings))
        started = time.perf_counter()
        finished = await self.transport.call(FINISH, model, finish, translated)
        if trace:
            trace.add_time(FINISH.name, started)
            trace.documents, trace.answers = documents, [each.nbest for each in answers]
        return PipelineOutput(finished, sorted(degraded), warnings, trace, by_text)

    async def _translate_names(
        self, card: ModelCard, strategy: Strategy, names: Sequence[str]
    ) -> list[str]:
        return [each.text for each in (await self.translate(card, strategy, names)).texts]

    async def _answer(
        self,
        card: ModelCard,
        strategy: Strategy,
        size: int,
        sentences: list[Sentence],
        exact: Sequence[CheckedList | None],
        degraded: set[str],
        trace: Trace | None,
    ) -> list[CheckedList]:
        """A list for each sentence that has no `exact` answer, from the cache where it has one.

        A sentence's key there covers its hints, so a change to a memory leaves nothing stale.
        It adds to `degraded`.
        """
        prefers_corpus = not _is_bare_system(card, strategy)
        model, strategy = ModelId.of(card), sized_for(strategy, size)
        cache = None if trace else self._cache
        known = exact
        if cache and (wanted := _unanswered(sentences, exact)):
            known = _filled(exact, await cache.read(model, strategy, wanted))
        answers: list[CheckedList] = []
        lists: list[dict[str, NBest]] = []
        if new := _unanswered(sentences, known):
            run = Run(self.transport, card, new, trace)
            answers = await run.checked_answers(strategy, size, prefers_corpus)
            degraded |= run.degraded
            lists = run.by_sentence() if trace else []
            if cache and not run.degraded:
                await cache.write(model, strategy, new, answers)
        if trace:
            trace.lists += _filled([{MEMORY: one.nbest} if one else None for one in exact], lists)
        return _filled(known, answers)


async def _in_groups(
    run: Callable[[Sequence[str]], Awaitable[PipelineOutput]], texts: Sequence[str]
) -> PipelineOutput:
    turns = asyncio.Semaphore(_GROUPS_AT_ONCE)

    async def in_turn(start: int) -> PipelineOutput:
        async with turns:
            return await run(texts[start : start + _GROUP_TEXTS])

    tasks = [asyncio.create_task(in_turn(at)) for at in range(0, len(texts), _GROUP_TEXTS)]
    try:
        parts = await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
    return PipelineOutput(
        [*chain.from_iterable(part.texts for part in parts)],
        sorted({name for part in parts for name in part.degraded}),
        [*chain.from_iterable(part.warnings for part in parts)],
        matches=[*chain.from_iterable(part.matches for part in parts)],
    )


def _is_bare_system(card: ModelCard, strategy: Strategy) -> bool:
    """Whether it asks what one system says by itself, as a comparison of systems does."""
    defaults = card.strategies.get("fast"), card.strategies.get(DEFAULT_STRATEGY)
    return not (strategy.steps or strategy.second_opinion or strategy in defaults)


def _unanswered(
    sentences: Sequence[Sentence], answers: Sequence[CheckedList | None]
) -> list[Sentence]:
    return [each for each, answer in zip(sentences, answers, strict=True) if answer is None]


def _filled(known: Sequence[Item | None], others: Sequence[Item]) -> list[Item]:
    remaining = iter(others)
    return [next(remaining) if each is None else each for each in known]


def _with_sentences(documents: Sequence[Document], sentences: Sequence[Sentence]) -> list[Document]:
    """A memory may have reworded a span. Its hints are of no more use."""
    remaining = (replace(each, memory=None) for each in sentences)
    return [replace(d, sentences=tuple(islice(remaining, len(d.sentences)))) for d in documents]
