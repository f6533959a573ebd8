"""The transport that runs services in this process, on threads."""

import pkgutil
import threading
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from motet_models.arrays.parallel import core_count
from motet_models.bundle import Bundle
from motet_shared.cards import ModelCard, ModelId
from motet_shared.errors import UnavailableError
from motet_shared.sentence import Sentence
from motet_shared.serving.batching import Batcher
from motet_shared.serving.context import CURRENT, SizeClass
from motet_shared.serving.threads import in_thread
from motet_shared.serving.wire import encode
from motet_shared.serving.workload import options_workload, workload
from motet_shared.stages import (
    ALIGN,
    CHECK,
    FINISH,
    NORMALIZE,
    PREPARE,
    Item,
    Options,
    Result,
    Stage,
    provider_of,
)
from motet_shared.strategy import Decoding

if TYPE_CHECKING:
    from motet_services.engines.service import EngineService

# Imported on first use, so that a process pays only for the services that it runs.
_SERVICE_CLASSES = {
    "normalizer": "motet_services.normalizer.service:Normalizer",
    "decoder": "motet_services.decoder.service:Decoder",
    "rescorer": "motet_services.rescorer.service:Rescorer",
    "combiner": "motet_services.combiner.service:Combiner",
}

# These stages hold the GIL, so a thread only keeps long work from stalling the event loop.
_LIGHT_STAGES = frozenset(stage.name for stage in (PREPARE, ALIGN, CHECK, FINISH, NORMALIZE))
_LIGHT_WORKLOAD = 96
"""Enough for a full batch of merged requests, which takes a few hundredths of a second."""


class LocalTransport:
    """Makes each service of each model when it is first called. Use it from one event loop."""

    def __init__(self, bundles: Iterable[Bundle], threads: int | None = None) -> None:
        threads = threads or core_count()
        self._bundles = {ModelId.of(bundle.card): bundle for bundle in bundles}
        self._current = list(self._bundles.values())
        self._services: dict[tuple[str, ModelId], Any] = {}
        self._have_run: set[str] = set()
        self._last_used: dict[ModelId, float] = {}
        self._loading = threading.Lock()
        self._threads = {each: ThreadPoolExecutor(threads, "motet") for each in SizeClass}
        self._batchers = {each: Batcher(threads, smallest=4, largest=32) for each in SizeClass}

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            self.close()
            if "_engines" in vars(self):
                await self._engines.aclose()

    async def check_ready(self) -> None:
        """Services in this process are always ready."""

    async def cards(self) -> Sequence[ModelCard]:
        return [bundle.card for bundle in self._current]

    async def load(self, model: ModelId) -> ModelCard:
        if model not in self._bundles:
            current = next(each for each in self._bundles.values() if each.card.name == model.name)
            self.add(Bundle.open(current.folder.parent, model.version))
        return self._bundles[model].card

    async def call(
        self,
        stage: Stage[Options, Item, Result],
        model: ModelId,
        options: Options,
        items: Sequence[Item],
    ) -> list[Result]:
        size_class = CURRENT.get().size_class
        if (
            stage.name in _LIGHT_STAGES
            and size_class is SizeClass.SHORT
            and sum(map(workload, items), options_workload(options)) <= _LIGHT_WORKLOAD
        ):
            return self.run(stage, model, options, items)
        if isinstance(options, Decoding) and self._is_engine(model, options.system):
            self._last_used[model], sentences = time.monotonic(), cast(Sequence[Sentence], items)
            lists = await self._engines.decode(self._bundles[model], options.system, sentences)
            return cast(list[Result], lists)

        async def send(batch: list[Item]) -> list[Result]:
            run = partial(self.run, stage, model, options, batch)
            return await in_thread(run, self._threads[size_class])

        key = (stage.name, model, encode(options))
        # Until a stage has run, it may have kernels to compile, which no deadline allows for.
        service = provider_of(stage, options) if stage.name in self._have_run else None
        return await self._batchers[size_class].submit(key, send, items, service)

    def run(
        self,
        stage: Stage[Options, Item, Result],
        model: ModelId,
        options: Options,
        items: Sequence[Item],
    ) -> list[Result]:
        """Runs one batch on the calling thread."""
        self._last_used[model] = time.monotonic()
        results = list(getattr(self._service(stage.service, model), stage.name)(options, items))
        self._have_run.add(stage.name)
        return results

    def add(self, bundle: Bundle) -> None:
        self._bundles[ModelId.of(bundle.card)] = bundle

    def remove(self, model: ModelId) -> None:
        self._bundles.pop(model, None)
        for name in _SERVICE_CLASSES:
            self._services.pop((name, model), None)

    def close(self) -> None:
        for threads in self._threads.values():
            threads.shutdown(wait=False, cancel_futures=True)

    def warm_engine(self, model: ModelId, name: str) -> None:
        self._engines.warm(self._bundles[model], name)

    def _is_engine(self, model: ModelId, name: str) -> bool:
        system = self._bundles[model].card.systems.get(name) if model in self._bundles else None
        return system is not None and system.is_outside

    @cached_property
    def _engines(self) -> "EngineService":
        from motet_services.engines.service import EngineService

        return EngineService(self._threads[SizeClass.SHORT])

    def _service(self, name: str, model: ModelId) -> Any:
        if service := self._services.get((name, model)):
            return service  # without the lock, which is held while a new version loads
        if model not in self._bundles:
            raise UnavailableError(f"this {name} does not hold the model {model}")
        with self._loading:
            if (name, model) not in self._services:
                make = pkgutil.resolve_name(_SERVICE_CLASSES[name])
                self._services[name, model] = make(self._bundles[model])
            return self._services[name, model]
