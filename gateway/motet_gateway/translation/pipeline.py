"""The one pipeline: prepare, decoders side by side, the strategy's steps, check, finish."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from motet_gateway.memories.index import MemoryIndex
from motet_gateway.memories.match import MemoryMatch
from motet_gateway.translation.memory import joined_matches
from motet_gateway.translation.recall import recall
from motet_gateway.translation.retries import Retry, first_attempt, list_retries
from motet_gateway.translation.strategies import (
    DEFAULT_STRATEGY,
    answer_names,
    list_size,
    sized_for,
)
from motet_shared.cards import ModelCard, ModelId
from motet_shared.documents import (
    Document,
    FinishedText,
    FinishOptions,
    PrepareOptions,
    TranslatedDocument,
)
from motet_shared.errors import UnavailableError
from motet_shared.meaning.contracts import CheckedList, CheckOptions, MeaningWarning
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.serving import metrics
from motet_shared.serving.context import within_share
from motet_shared.stages import (
    CHECK,
    DECODE,
    FINISH,
    PARSE,
    PREPARE,
    STEP_STAGES,
    Item,
    NoOptions,
    Options,
    Result,
    ServiceError,
    Stage,
    Transport,
    candidates,
    provider,
    provider_of,
)
from motet_shared.strategy import Decoding, Step, Strategy

# Only this many sentences of a request hold their intermediate lists at once.
_WINDOW = 512

# An optional stage gets this share of the time left, so that the answer can still be finished.
_SHARE_OF_TIME = 0.75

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


@dataclass
class Trace:
    """How a translation came about. The pipeline fills it in."""

    finish: FinishOptions = PLAIN_FINISH
    documents: list[Document] = field(default_factory=list)
    lists: list[dict[str, NBest]] = field(default_factory=list)
    """For each sentence of the documents in turn, every list that was made, by name."""
    answers: list[NBest] = field(default_factory=list)
    """For each sentence, the list that was finished."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The time waited for `prepare`, `parse`, `check`, `finish` and each list, by its name."""

    def add_time(self, name: str, since: float) -> None:
        self.seconds[name] = self.seconds.get(name, 0.0) + time.perf_counter() - since


class PipelineOutput(NamedTuple):
    texts: list[FinishedText]
    degraded: list[str]
    """The services that did not answer."""
    warnings: Sequence[tuple[MeaningWarning, ...]] = ()
    """Those of each text."""
    trace: Trace | None = None
    matches: Sequence[MemoryMatch] = ()
    """That of each text, if there was a memory."""


def with_gaps_filled(lists: Sequence[NBest], substitutes: Sequence[NBest]) -> list[NBest]:
    """Puts a substitute in each empty list's place. Like an engine's lists, it has no features."""
    remaining = iter(substitutes)
    return [each or next(remaining).head(1).without_features() for each in lists]


class Run:
    """Follows a strategy for some sentences, and holds the n-best lists that it makes."""

    def __init__(
        self,
        transport: Transport,
        card: ModelCard,
        sentences: Sequence[Sentence],
        trace: Trace | None = None,
    ) -> None:
        self._transport = transport
        self._card = card
        self._model = ModelId.of(card)
        self._sentences = sentences
        self._trace = trace or Trace()
        self._parsing = asyncio.Lock()
        self._parsed: Sequence[Sentence] | None = None
        self.lists: dict[str, list[NBest]] = {}
        """Under each name, a list for each sentence."""
        self.degraded: set[str] = set()
        self._second_opinions: dict[int, dict[str, NBest]] = {}

    async def follow(self, strategy: Strategy) -> None:
        """Makes each list that it does not yet hold, as soon as that list's inputs are made."""
        plan: list[Decoding | Step] = [*strategy.decodings, *strategy.steps]
        missing = [each for each in plan if each.output not in self.lists]

        async def make(each: Decoding | Step) -> None:
            if isinstance(each, Decoding):
                return await self.decode(each)
            for name in filter(tasks.__contains__, each.inputs):
                await tasks[name]
            return await self.apply(each)

        # The last needs no task, which saves a lone decoder some turns of the event loop.
        tasks = {each.output: asyncio.create_task(make(each)) for each in missing[:-1]}
        try:
            if missing:
                await make(missing[-1])
            for task in tasks.values():
                await task
        finally:
            for task in tasks.values():
                task.cancel()
        for each in plan:  # in the order of the plan, not of arrival
            if each.output in self.lists:
                self.lists[each.output] = self.lists.pop(each.output)

    async def decode(self, decoding: Decoding) -> None:
        if provider_of(DECODE, decoding) in self.degraded:
            return
        needs_tree = self._card.needs_tree(decoding.system)
        sentences = await self._with_trees() if needs_tree else self._sentences
        lists = await self._try(DECODE, decoding, sentences, decoding.system)
        if lists is not None and not all(lists):
            self.degraded.add(provider_of(DECODE, decoding))
            lists = await self._with_fallbacks(lists)
        if lists is not None:
            self.lists[decoding.system] = lists

    async def _with_fallbacks(self, lists: list[NBest]) -> list[NBest] | None:
        """An outside engine's lists, with a fallback's answer wherever it gave no translation."""
        if any(lists):
            gaps = self._of_rows([at for at, each in enumerate(lists) if not each])
            fallback = Strategy((Decoding(self._card.fallbacks[0]),))
            with suppress(UnavailableError):
                return with_gaps_filled(lists, await gaps.answers(fallback))
        return None

    async def apply(self, step: Step) -> None:
        inputs = [name for name in step.inputs if name in self.lists]
        if not inputs:
            return
        items = candidates(self._sentences, self.lists, inputs)
        lists = await self._try(STEP_STAGES[step.service], step, items, step.output)
        if lists is not None:
            self.lists[step.output] = lists

    async def answers(self, strategy: Strategy) -> list[NBest]:
        """The strategy's answers or, if none of its systems answers, a fallback system's."""
        await self.follow(strategy)
        names = answer_names(strategy)
        for name in (*names, *self._card.fallbacks):
            if not self.lists and name not in names:
                await self.decode(Decoding(name))
            if name in self.lists:
                return self.lists[name]
        raise UnavailableError(f"no decoder for {self._model.name} answered: try again shortly")

    async def checked_answers(
        self, strategy: Strategy, size: int, prefers_corpus: bool = False
    ) -> list[CheckedList]:
        """The answers after the meaning check. A sentence that fails it is tried again."""
        lists = await self.answers(first_attempt(self._card, strategy, size))
        answers = await self._check(lists, CheckOptions(size, prefers_corpus))
        failed = [at for at, each in enumerate(answers) if each.penalty]
        if failed or strategy.second_opinion:
            for retry in list_retries(self._card, strategy, size):
                await self._retry(retry, size, answers)
        for at in failed:
            metrics.SEARCHES_AGAIN.labels("unmended" if answers[at].penalty else "mended").inc()
        return answers

    async def _retry(self, retry: Retry, size: int, answers: list[CheckedList]) -> None:
        """Replaces answers by any with fewer faults, as far as time allows."""
        rows = [
            at
            for at, sentence in enumerate(self._sentences)
            if retry.faults(answers[at]) and len(sentence.tokens) <= retry.max_tokens
        ]
        if not rows:
            return
        again = self._of_rows(rows)
        for name in filter(self.lists.__contains__, retry.reused):
            again.lists[name] = [self.lists[name][at] for at in rows]
        with suppress(UnavailableError), within_share(_SHARE_OF_TIME):
            await again.follow(retry.strategy)
            made = [name for name in answer_names(retry.strategy) if name in again.lists]
            found = await again._check(again.lists[made[0]], CheckOptions(size)) if made else []
            for at, each in zip(rows, found, strict=False):
                answers[at] = min(answers[at], each, key=retry.faults)
        for name in retry.strategy.systems & again.lists.keys() - self.lists.keys():
            for at, nbest in zip(rows, again.lists[name], strict=True):
                self._second_opinions[at] = {name: nbest}

    def _of_rows(self, rows: Sequence[int]) -> "Run":
        """A run for some of the sentences. It asks no decoder that has failed this one."""
        part = Run(self._transport, self._card, [self._sentences[at] for at in rows], self._trace)
        part.degraded = self.degraded
        return part

    async def _check(self, lists: Sequence[NBest], options: CheckOptions) -> list[CheckedList]:
        started, items = time.perf_counter(), candidates(self._sentences, {"": lists}, [""])
        checked = await self._transport.call(CHECK, self._model, options, items)
        self._trace.add_time(CHECK.name, started)
        return checked

    def by_sentence(self) -> list[dict[str, NBest]]:
        return [
            {name: lists[index] for name, lists in self.lists.items()}
            | self._second_opinions.get(index, {})
            for index in range(len(self._sentences))
        ]

    async def _with_trees(self) -> Sequence[Sentence]:
        """The sentences, parsed once for all decoders, or as they are if the parser is down."""
        async with self._parsing:
            if self._parsed is None:
                parsed = await self._try(PARSE, NoOptions(), self._sentences, PARSE.name)
                self._parsed = parsed or self._sentences
            return self._parsed

    async def _try(
        self,
        stage: Stage[Options, Item, Result],
        options: Options,
        items: Sequence[Item],
        name: str,
    ) -> list[Result] | None:
        """A stage's results, or None if the answer has to do without them."""
        started = time.perf_counter()
        try:
            with within_share(_SHARE_OF_TIME):
                return await self._transport.call(stage, self._model, options, items)
        except (UnavailableError, ServiceError):
            missing = provider(stage.service, name) if stage is PARSE else None
            self.degraded.add(missing or provider_of(stage, options))
            return None
        finally:
            self._trace.add_time(name, started)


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
        for name in degraded:
            metrics.DEGRADED.labels(name).inc()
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
