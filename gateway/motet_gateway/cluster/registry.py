"""Keeps track of the replicas: which exist, which are up, and which versions to ask them for."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from motet_gateway.cluster.discovery import ServiceAddress
from motet_gateway.cluster.replicas import Replica, new_session
from motet_gateway.cluster.versions import VersionSelector, providers
from motet_shared.cards import ModelCard, ModelId
from motet_shared.serving import metrics
from motet_shared.serving.wire import MAX_KEPT_VERSIONS
from motet_shared.stages import DECODE, provider

_POLL_SECONDS = 0.5
_LOOKUP_SECONDS = 1.0
_START_SECONDS = 3.0
_IN_USE_SECONDS = 30.0
_BUSY_SECONDS = 1.0

log = logging.getLogger("motet.gateway")


class ReplicaRegistry:
    def __init__(self, entries: Sequence[str]) -> None:
        self.replicas: dict[str, Replica] = {}
        self.can_translate = False
        self.engines: set[str] = set()
        """The providers that are outside engines."""
        self._found = {ServiceAddress(entry): set[str]() for entry in entries}
        # A thread for each name, since one that does not exist can take seconds to look up.
        self._lookups = ThreadPoolExecutor(len(entries) or 1, thread_name_prefix="lookup")
        self._versions = VersionSelector()
        self._available: dict[tuple[str, ModelId], list[Replica]] = {}
        self._last_used: dict[ModelId, float] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._has_started = False

    @property
    def cards(self) -> list[ModelCard]:
        return list(self._versions.cards.values())

    def loaded(self, model: ModelId) -> ModelCard | None:
        """The card of a version, once the services hold it."""
        return self._versions.loaded.get(model)

    def refusal(self, model: ModelId) -> str | None:
        """Why a version is not loaded, if a replica has tried."""
        inventories = (each.inventory for each in self.replicas.values() if each.is_up)
        reasons = (each.refusals.get(str(model)) for each in inventories if each)
        return next(filter(None, reasons), None)

    def available(self, name: str, model: ModelId) -> list[Replica]:
        """The replicas that are up and provide `name` for a model."""
        return self._available.get((name, model), [])

    def note_use(self, model: ModelId) -> None:
        """Has the services load a version, or keep it: a long request can outlast a rollout."""
        self._last_used[model] = time.monotonic()

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        """Polls the replicas. It looks every address up first, so no early answer is degraded."""
        self._http = new_session()
        first_lookup = [asyncio.get_running_loop().create_future() for _ in self._found]
        for address, done in zip(self._found, first_lookup, strict=True):
            self._start(self._discover(address, done))
        try:
            if first_lookup:
                await asyncio.wait(first_lookup, timeout=_START_SECONDS)
            self._has_started = True
            self._refresh()
            yield
        finally:
            for task in self._tasks:
                task.cancel()
            self._lookups.shutdown(wait=False)
            await self._http.close()

    async def _discover(self, address: ServiceAddress, first_lookup: asyncio.Future[None]) -> None:
        loop = asyncio.get_running_loop()
        while True:
            urls = await loop.run_in_executor(self._lookups, address.replica_urls)
            if not urls and (self._found[address] or not first_lookup.done()):
                log.info("%s gives no address", address.entry)
            if urls is None:  # DNS may be down while the replicas are not
                urls = {url for url in self._found[address] if self.replicas[url].is_up}
            self._found[address] = urls
            new = [Replica(url, self._http, self._refresh) for url in urls - self.replicas.keys()]
            self.replicas |= {replica.url: replica for replica in new}
            await asyncio.gather(*map(self._poll, new))
            for replica in new:
                self._start(self._watch(replica))
            self._refresh()
            if not first_lookup.done():
                first_lookup.set_result(None)
            await asyncio.sleep(_LOOKUP_SECONDS)

    async def _watch(self, replica: Replica) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if not replica.in_flight and not self._is_listed(replica):
                del self.replicas[replica.url]
                return
            await self._poll(replica)

    async def _poll(self, replica: Replica) -> None:
        await replica.poll(",".join(map(str, self._in_use())))

    def _in_use(self) -> list[ModelId]:
        """The current versions, any others that are busy, and the last few that were used."""
        current = [*dict.fromkeys([*map(ModelId.of, self.cards), *self._versions.proposed])]
        now = time.monotonic()
        idle = {model: now - used for model, used in self._last_used.items()}
        others = sorted(idle.keys() - current, key=idle.__getitem__)
        return current + [
            model
            for rank, model in enumerate(others)
            if idle[model] < (_IN_USE_SECONDS if rank < MAX_KEPT_VERSIONS else _BUSY_SECONDS)
        ]

    def _is_listed(self, replica: Replica) -> bool:
        return any(replica.url in urls for urls in self._found.values())

    def _refresh(self) -> None:
        if not self._has_started:
            return
        up = [each for each in self.replicas.values() if each.is_up and self._is_listed(each)]
        self._available = defaultdict(list)
        for replica in up:
            for key in replica.provides():
                self._available[key].append(replica)
        before = self.cards
        inventories = [replica.inventory for replica in up if replica.inventory]
        self.can_translate = self._versions.choose(inventories, self._available.keys())
        cards = [*self.cards, *self._versions.loaded.values()]
        self.engines = {provider(DECODE.service, name) for card in cards for name in card.engines}
        self._update_metrics(before)

    def _update_metrics(self, before: Sequence[ModelCard]) -> None:
        was, now = ({ModelId.of(card): card for card in cards} for cards in (before, self.cards))
        for model in was.keys() ^ now.keys():
            metrics.set_in_use((was | now)[model], model in now)
        for model in now.keys() - was.keys():
            log.info("translating with %s", model)
        counts = self.replica_counts()
        for name in {name for card in before for name in providers(card)} - counts.keys():
            metrics.REPLICAS.labels(name).set(float("nan"))  # not needed, and so not missing
        for name, count in counts.items():
            metrics.REPLICAS.labels(name).set(count)

    def replica_counts(self) -> dict[str, int]:
        """For each provider that a model in use needs, the fewest replicas that any model has."""
        counts: dict[str, int] = {}
        for card in self.cards:
            for name in providers(card):
                count = len(self.available(name, ModelId.of(card)))
                counts[name] = min(count, counts.get(name, count))
        return counts

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
