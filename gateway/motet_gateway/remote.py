"""The transport that reaches the services over HTTP."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

import httpx
from httpx_aiohttp import AiohttpTransport

from motet_gateway.replicas import Replica, servable_cards
from motet_shared.errors import UnavailableError
from motet_shared.serving import wire
from motet_shared.serving.batching import Batcher
from motet_shared.serving.web import KEEP_ALIVE_SECONDS
from motet_shared.stages import Item, ModelId, Options, Result, Stage, provider
from motet_shared.strategy import Decoding, ModelCard

POLL_SECONDS = 1.0

# One batch at work and one on its way. More would mean smaller batches, and so more hops.
_SLOTS_PER_REPLICA = 2


class HttpTransport:
    """Asks each address what it holds, and sends each batch to the least busy that can run it."""

    def __init__(self, urls: Sequence[str], timeout: float) -> None:
        limits = httpx.Limits(max_connections=None, keepalive_expiry=KEEP_ALIVE_SECONDS / 2)
        self._http = AiohttpTransport(limits=limits)
        self._replicas = [Replica(url, self._http) for url in urls]
        self._timeout = timeout
        self._cards: dict[str, ModelCard] = {}
        self._batchers: dict[str, Batcher] = defaultdict(
            lambda: Batcher(_SLOTS_PER_REPLICA, smallest=32, largest=64)
        )

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        """Keeps watch on the services."""
        await asyncio.gather(*map(self._poll, self._replicas))
        watches = [asyncio.create_task(self._watch(replica)) for replica in self._replicas]
        try:
            yield
        finally:
            for watch in watches:
                watch.cancel()
            await self._http.aclose()

    async def cards(self) -> Sequence[ModelCard]:
        return list(self._cards.values())

    async def check_ready(self) -> None:
        if not servable_cards(self._replicas):
            raise UnavailableError("no normalizer and decoder of one model answer: start them")

    async def call(
        self,
        stage: Stage[Options, Item, Result],
        model: ModelId,
        options: Options,
        items: Sequence[Item],
    ) -> list[Result]:
        name = provider(stage.service, options.system if isinstance(options, Decoding) else None)

        async def send(batch: list[Item]) -> list[Result]:
            content = wire.encode(wire.Call(model, options, batch))
            for replica in sorted(self._able(name, model), key=lambda replica: replica.busy):
                with suppress(UnavailableError):
                    reply = await replica.post(wire.stage_path(stage), content, self._timeout)
                    return wire.decode_list(reply, stage.result)
            raise UnavailableError(f"the {name} for {model.pair} did not answer: try again shortly")

        batcher = self._batchers[name]
        batcher.slots = _SLOTS_PER_REPLICA * max(len(self._able(name, model)), 1)
        return await batcher.submit((stage.name, model, wire.encode(options)), send, items)

    def _able(self, name: str, model: ModelId) -> list[Replica]:
        return [replica for replica in self._replicas if (name, model) in replica.provides]

    async def _watch(self, replica: Replica) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self._poll(replica)

    async def _poll(self, replica: Replica) -> None:
        await replica.poll()
        # A pair whose services are down stays known: asking for it is no fault of the client's.
        self._cards |= servable_cards(self._replicas)
