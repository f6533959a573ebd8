"""Translation in this process, for programs that are not asynchronous."""

import asyncio
import threading
import weakref
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self, overload

from motet_gateway.pipeline import Pipeline, Run
from motet_gateway.strategies import DEFAULT_STRATEGY, find_card, find_strategy
from motet_models.bundle import Bundle, open_models
from motet_services.local import LocalTransport
from motet_shared.documents import Document, PrepareOptions
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import PREPARE, Item, ModelId, Options, Result, Stage
from motet_shared.strategy import ModelCard, Strategy


class Translator:
    """Runs the pipeline that the servers run, on every core. Threads may share one.

    >>> with Translator("models") as translator:
    ...     translator.translate("你好。", "zh", "en")

    It reads each part of a model once, so make a new one after changing a draft's weights.
    """

    def __init__(
        self, models: str | PathLike[str] | Bundle | Iterable[Bundle], threads: int | None = None
    ) -> None:
        if isinstance(models, str | PathLike):
            models = open_models(Path(models))
        self._bundles = [models] if isinstance(models, Bundle) else list(models)
        self._transport = LocalTransport(self._bundles, threads)
        self._pipeline = Pipeline(self._transport)
        # A loop of its own, so that it also works where one is already running, as in a notebook.
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=_run_loop, args=(self._loop,), daemon=True).start()
        self._closer = weakref.finalize(self, _stop, self._loop, self._transport)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._closer()

    def card(self, source: str, target: str) -> ModelCard:
        """The version, systems and strategies of the model for a language pair."""
        return find_card([bundle.card for bundle in self._bundles], source, target)

    @overload
    def translate(  # type: ignore[overload-overlap]
        self, text: str, source: str, target: str, strategy: str | Strategy = ...
    ) -> str: ...

    @overload
    def translate(
        self, text: Iterable[str], source: str, target: str, strategy: str | Strategy = ...
    ) -> list[str]: ...

    def translate(
        self,
        text: str | Iterable[str],
        source: str,
        target: str,
        strategy: str | Strategy = DEFAULT_STRATEGY,
    ) -> str | list[str]:
        """Translates a text, or many at once, which is faster than one by one."""
        card = self.card(source, target)
        plan = find_strategy(card, strategy) if isinstance(strategy, str) else strategy
        texts = [text] if isinstance(text, str) else list(text)
        _check_unicode(texts)
        finished = self._wait(self._pipeline.translate(card, plan, texts)).texts
        return finished[0].text if isinstance(text, str) else [each.text for each in finished]

    def prepare(self, pair: str, texts: Sequence[str]) -> list[Document]:
        return self.call(PREPARE, pair, PrepareOptions(), texts)

    def lists(
        self,
        pair: str,
        strategy: Strategy,
        sentences: Sequence[Sentence],
        known: Sequence[Mapping[str, NBest]] | None = None,
    ) -> list[dict[str, NBest]]:
        """For each sentence, every list that a strategy makes, by name.

        Lists in `known`, which has the same names for each sentence, are not made again.
        """
        run = Run(self._transport, self._model(pair), sentences)
        if known:
            run.lists = {name: [lists[name] for lists in known] for name in known[0]}
            strategy = Strategy(
                tuple(each for each in strategy.decodings if each.system not in run.lists),
                tuple(step for step in strategy.steps if step.output not in run.lists),
            )
        self._wait(run.follow(strategy))
        return [
            {name: lists[index] for name, lists in run.lists.items()}
            for index in range(len(sentences))
        ]

    def call(
        self,
        stage: Stage[Options, Item, Result],
        pair: str,
        options: Options,
        items: Sequence[Item],
    ) -> list[Result]:
        """Runs one stage alone."""
        return self._wait(self._transport.call(stage, self._model(pair), options, items))

    def _model(self, pair: str) -> ModelId:
        return ModelId.of(self.card(*parse_pair(pair)))

    def _wait(self, work: Coroutine[Any, Any, Result]) -> Result:
        if not self._closer.alive:
            work.close()
            raise InputError("this Translator is closed: make a new one")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # after Ctrl-C, drops the batches that have not started


def _check_unicode(texts: Sequence[str]) -> None:
    try:
        "".join(texts).encode()
    except UnicodeEncodeError:
        raise InputError("the text holds a lone surrogate: decode it as UTF-8, strictly") from None


def _run_loop(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop):  # on leaving, cancels what is left and closes
        loop.run_forever()


def _stop(loop: asyncio.AbstractEventLoop, transport: LocalTransport) -> None:
    loop.call_soon_threadsafe(loop.stop)
    transport.close()
