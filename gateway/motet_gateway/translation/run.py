"""Follows a strategy: decoders side by side, its steps, the check and its retries."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from motet_gateway.translation.retries import Retry, first_attempt, list_retries
from motet_gateway.translation.strategies import answer_names, in_calls
from motet_shared.cards import ModelCard, ModelId
from motet_shared.documents import Document, FinishOptions
from motet_shared.errors import UnavailableError
from motet_shared.meaning.contracts import CheckedList, CheckOptions
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.serving import metrics
from motet_shared.serving.context import within_share
from motet_shared.stages import (
    CHECK,
    DECODE,
    PARSE,
    RESCORE_ALL,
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

# An optional stage gets this share of the time left, so that the answer can still be finished.
_SHARE_OF_TIME = 0.75


@dataclass
class Trace:
    """How a translation came about. The pipeline fills it in."""

    finish: FinishOptions = field(default_factory=FinishOptions)
    documents: list[Document] = field(default_factory=list)
    lists: list[dict[str, NBest]] = field(default_factory=list)
    """For each sentence of the documents in turn, every list that was made, by name."""
    answers: list[NBest] = field(default_factory=list)
    """For each sentence, the list that was finished."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The time waited for `prepare`, `parse`, `check`, `finish` and each list, by its name."""

    def add_time(self, name: str, since: float) -> None:
        self.seconds[name] = self.seconds.get(name, 0.0) + time.perf_counter() - since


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
        calls: list[Decoding | list[Step]] = [
            *(each for each in strategy.decodings if each.output not in self.lists),
            *in_calls([step for step in strategy.steps if step.output not in self.lists]),
        ]

        async def make(call: Decoding | list[Step]) -> None:
            if isinstance(call, Decoding):
                return await self.decode(call)
            for name in (name for step in call for name in step.inputs if name in tasks):
                await tasks[name]
            return await (self._rescore_all(call) if call[1:] else self.apply(call[0]))

        tasks: dict[str, asyncio.Task[None]] = {}
        # The last needs no task, which saves a lone decoder some turns of the event loop.
        for call in calls[:-1]:
            outputs = [call.output] if isinstance(call, Decoding) else [s.output for s in call]
            tasks |= dict.fromkeys(outputs, asyncio.create_task(make(call)))
        try:
            if calls:
                await make(calls[-1])
            for task in tasks.values():
                await task
        finally:
            for task in tasks.values():
                task.cancel()
        plan: list[Decoding | Step] = [*strategy.decodings, *strategy.steps]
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

    async def _rescore_all(self, steps: Sequence[Step]) -> None:
        steps = tuple(step for step in steps if any(name in self.lists for name in step.inputs))
        inputs = [name for step in steps for name in step.inputs if name in self.lists]
        if not inputs:
            return
        items = candidates(self._sentences, self.lists, inputs)
        outputs = [step.output for step in steps]
        if (results := await self._try(RESCORE_ALL, steps, items, *outputs)) is not None:
            for at, name in enumerate(outputs):
                self.lists[name] = [lists[at] for lists in results]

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
        *names: str,
    ) -> list[Result] | None:
        """A stage's results, or None if the answer has to do without them."""
        started = time.perf_counter()
        try:
            with within_share(_SHARE_OF_TIME):
                return await self._transport.call(stage, self._model, options, items)
        except (UnavailableError, ServiceError):
            missing = provider(stage.service, PARSE.name) if stage is PARSE else None
            self.degraded.add(missing or provider_of(stage, options))
            return None
        finally:
            for name in names:
                self._trace.add_time(name, started)
