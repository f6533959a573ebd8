"""Runs many strategies on the same sentences, through the gateway's own `Run`."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Any, Generic, TypeVar, cast

from motet_gateway.translation.run import Run, with_gaps_filled
from motet_shared.cards import ModelCard, ModelId
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.serving.wire import encode
from motet_shared.stages import DECODE, PARSE, RESCORE, RESCORE_ALL, ServiceError, Stage, Transport
from motet_shared.strategy import Decoding, Strategy

Info = TypeVar("Info")


class StrategyRunner(Generic[Info]):
    """A transport that makes a list once, however many strategies share it.

    `compute` takes a stage, a decoding or step, and the items. It gives the lists, and any other
    result to keep with them. It blocks, so steps run one by one, in the strategy's order.
    """

    def __init__(
        self,
        card: ModelCard,
        parsed: Sequence[Sentence],
        compute: Callable[[Any, Any, Sequence[Any]], tuple[list[NBest], Info]],
    ) -> None:
        self._card, self._sentences, self._compute = card, parsed, compute
        self._results: dict[Hashable, tuple[list[NBest], Info]] = {}
        self._keys: dict[str, Hashable] = {}
        self._error: BaseException | None = None

    def run(self, strategy: Strategy) -> dict[str, tuple[list[NBest], Info]]:
        """The result of each decoding and step, in order, by the name of its list."""
        self._keys, self._error = {each.system: each for each in strategy.decodings}, None
        for step in strategy.steps:
            self._keys[step.output] = encode(step), *map(self._keys.get, step.inputs)
        walk = Run(cast(Transport, self), self._card, self._sentences).follow(strategy)
        with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
            if _is_in_event_loop():  # as in a notebook
                thread.submit(loop.run_until_complete, walk).result()
            else:
                loop.run_until_complete(walk)  # on this thread, Ctrl-C stops it at once
        if self._error:
            raise self._error
        return {name: self._results[key] for name, key in self._keys.items()}

    async def call(
        self, stage: Stage[Any, Any, Any], model: ModelId, options: Any, items: Sequence[Any]
    ) -> list[Any]:
        if stage is PARSE:
            return list(items)
        if stage is RESCORE_ALL:
            by_step = [
                await self.call(RESCORE, model, step, [each.inputs_of(step) for each in items])
                for step in options
            ]
            return [*zip(*by_step, strict=True)]
        if (key := self._keys[options.output]) not in self._results and not self._error:
            try:
                lists, info = self._compute(stage, options, items)
                self._results[key] = lists if all(lists) else self._with_fallbacks(lists), info
            except BaseException as error:  # `Run` would do without the list, so `run` raises it
                self._error = error
        if self._error:
            raise ServiceError("the strategy has failed")
        return self._results[key][0]

    def _with_fallbacks(self, lists: list[NBest]) -> list[NBest]:
        """Fills an outside engine's gaps as `Run` would, but `compute` takes all the sentences."""
        fallbacks, _ = self._compute(DECODE, Decoding(self._card.fallbacks[0]), self._sentences)
        needed = [one for one, own in zip(fallbacks, lists, strict=True) if not own]
        return with_gaps_filled(lists, needed)


def _is_in_event_loop() -> bool:
    with suppress(RuntimeError):
        return asyncio.get_running_loop().is_running()
    return False
