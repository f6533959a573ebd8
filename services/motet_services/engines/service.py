"""The `decode` stage of outside engines. It waits on the event loop, and computes on threads."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import Executor

import httpx

from motet_models.bundle import Bundle
from motet_services.engines.client import EngineClient
from motet_services.engines.settings import Engine, load_engines, origin
from motet_services.engines.system import EngineSystem
from motet_shared.cards import ModelId
from motet_shared.errors import InputError, UnavailableError
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.serving.batching import Batcher
from motet_shared.serving.context import within_share
from motet_shared.stages import DECODE, provider

# A gateway takes a replica that is late for a broken one, so a late engine is given up before that.
_SHARE_OF_TIME = 0.9
_SAMPLE = Sentence(("1", "."), text="1.")

log = logging.getLogger("motet.engines")


class EngineService:
    def __init__(self, threads: Executor) -> None:
        self._threads = threads
        self._http = httpx.AsyncClient(limits=httpx.Limits(max_connections=None))
        self._engines: dict[tuple[str, Engine, str], tuple[EngineClient, Batcher]] = {}

    async def decode(self, bundle: Bundle, name: str, sentences: Sequence[Sentence]) -> list[NBest]:
        """A list is empty where the engine gave no usable translation."""
        client, batcher = self._engine(bundle, name)

        async def send(batch: list[Sentence]) -> list[NBest]:
            system = EngineSystem(bundle, name, client.api.IS_LANGUAGE_MODEL)
            loop, lists = asyncio.get_running_loop(), dict[int, NBest]()
            # A sentence whose translation has lost a span needs a further round, for its pieces.
            while pending := {at: each for at, each in enumerate(batch) if at not in lists}:
                made, texts = await loop.run_in_executor(self._threads, system.attempt, pending)
                lists |= made
                system.replies.update(zip(texts, await client.translate(texts), strict=True))
            return [lists[at] for at in range(len(batch))]

        with within_share(_SHARE_OF_TIME):
            label = provider(DECODE.service, name)
            lists = await batcher.submit(ModelId.of(bundle.card), send, sentences, label)
        if gaps := sum(not each for each in lists):
            log.warning(
                "the engine %s did not translate %d of %d sentences", name, gaps, len(lists)
            )
        return lists

    def warm(self, bundle: Bundle, name: str) -> None:
        """Checks the settings and the keys, and loads what a reply needs. It sends nothing."""
        client, _ = self._engine(bundle, name)
        log.info(
            "the engine %s of %s is at %s", name, bundle.card.name, origin(client.api.engine.url)
        )
        system = EngineSystem(bundle, name, client.api.IS_LANGUAGE_MODEL)
        system.replies[_SAMPLE.text] = _SAMPLE.text
        system.attempt({0: _SAMPLE})

    async def aclose(self) -> None:
        await self._http.aclose()

    def _engine(self, bundle: Bundle, name: str) -> tuple[EngineClient, Batcher]:
        """A model's versions share these, so that limits and pauses outlast a rollout."""
        engine = load_engines(bundle)[name]
        if (key := (name, engine, bundle.card.pair)) not in self._engines:
            try:
                client = EngineClient(self._http, *key)
            except InputError as error:  # the operator's fault, and not the caller's
                log.warning("%s", error)
                raise UnavailableError(str(error)) from None
            size = client.api.max_texts
            self._engines[key] = client, Batcher(engine.concurrency, smallest=size, largest=size)
        return self._engines[key]
