"""The transport that reaches the services over HTTP."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from motet_gateway.cluster.registry import ReplicaRegistry
from motet_gateway.cluster.replicas import Replica
from motet_shared.cards import ModelCard, ModelId
from motet_shared.errors import MotetError, UnavailableError
from motet_shared.serving import metrics, wire
from motet_shared.serving.batching import Batcher
from motet_shared.serving.context import CURRENT, SizeClass
from motet_shared.serving.threads import in_thread_if_large
from motet_shared.stages import PREPARE, Item, Options, Result, ServiceError, Stage, provider_of

# One batch being processed and, if full, one in transit. A hop costs as much as several sentences.
_SLOTS_PER_REPLICA = 2

# A batch for an outside engine only waits, so a replica can have many.
_SLOTS_FOR_AN_ENGINE = 32

_LONGEST_CALL_SECONDS = 120.0

# A shorter timeout is not held against the replica: the request had little time left.
_STUCK_SECONDS = 2.0

# Nothing can be answered without a normalizer, so the last one gets longer to recover.
_NORMALIZER_GRACE_SECONDS = 3.0


class HttpTransport:
    """Sends each batch to the least busy replica that can run it, and on to the next if need be."""

    def __init__(self, entries: Sequence[str]) -> None:
        self.registry = ReplicaRegistry(entries)
        self._batchers: dict[tuple[str, SizeClass], Batcher] = defaultdict(
            lambda: Batcher(_SLOTS_PER_REPLICA, smallest=32, largest=64)
        )

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        async with self.registry.watching():
            yield

    async def cards(self) -> Sequence[ModelCard]:
        return self.registry.cards

    async def load(self, model: ModelId) -> ModelCard:
        """The services hear of the version with their next poll."""
        deadline = min(CURRENT.get().deadline, time.monotonic() + _LONGEST_CALL_SECONDS)
        while not (card := self.registry.loaded(model)):
            if refusal := self.registry.refusal(model):
                raise UnavailableError(refusal)
            self.registry.note_use(model)
            if time.monotonic() >= deadline:
                raise UnavailableError(f"{model} is still loading: try again shortly")
            await asyncio.sleep(0.05)
        self.registry.note_use(model)
        return card

    async def check_ready(self) -> None:
        if not self.registry.can_translate:
            raise UnavailableError("no normalizer and decoder of one model answer: start them")

    async def call(
        self,
        stage: Stage[Options, Item, Result],
        model: ModelId,
        options: Options,
        items: Sequence[Item],
    ) -> list[Result]:
        name = provider_of(stage, options)

        async def send(batch: list[Item]) -> list[Result]:
            content = await in_thread_if_large(
                lambda: wire.encode(wire.Call(model, options, batch))
            )
            reply = await self._post(name, model, wire.stage_path(stage), content, len(batch))
            kind = list[stage.result]  # type: ignore[name-defined]
            return await in_thread_if_large(partial(wire.decode, reply, kind))

        batcher = self._batchers[name, CURRENT.get().size_class]
        replicas = max(len(self.registry.available(name, model)), 1)
        batcher.slots, batcher.short_batches = _SLOTS_PER_REPLICA * replicas, replicas
        if name in self.registry.engines:
            batcher.slots = batcher.short_batches = _SLOTS_FOR_AN_ENGINE * replicas
        return await batcher.submit((stage.name, model, wire.encode(options)), send, items, name)

    async def _post(
        self, name: str, model: ModelId, path: str, content: bytes, items: int
    ) -> bytes:
        context = CURRENT.get()
        failure: MotetError = UnavailableError(
            f"the {name} for {model.name} did not answer: try again shortly"
        )
        tried: set[Replica] = set()
        suspects: list[Replica] = []
        while (seconds := min(context.seconds_left, _LONGEST_CALL_SECONDS)) > 0:
            untried = [each for each in self.registry.available(name, model) if each not in tried]
            if not untried:
                if name != PREPARE.service or not self._normalizer_may_return():
                    break
                await asyncio.sleep(0.05)
                continue
            self.registry.note_use(model)
            replica = min(untried, key=lambda each: (each.in_flight, each.last_used))
            if len(untried) > 1:
                seconds /= 2  # the other half is for the next replica
            try:
                reply = await replica.post(path, content, context.headers(seconds), items, seconds)
            except ServiceError as error:
                failure = error
                suspects.append(replica)
            except TimeoutError:
                if replica.is_up and seconds >= _STUCK_SECONDS:
                    replica.eject("a call timed out")
            except UnavailableError:
                pass
            else:
                for suspect in suspects:
                    suspect.eject("it failed on a batch that another replica answered")
                return reply
            metrics.FAILED_CALLS.labels(name).inc()
            if not replica.hung_since:
                tried.add(replica)
        raise failure

    def _normalizer_may_return(self) -> bool:
        return any(
            replica.inventory.service == PREPARE.service
            and time.monotonic() - replica.hung_since < _NORMALIZER_GRACE_SECONDS
            for replica in self.registry.replicas.values()
            if replica.inventory and replica.hung_since
        )
