"""Sends short requests that arrive together down the pipeline as one."""

from collections.abc import Sequence

from motet_gateway.translation.pipeline import (
    PLAIN_FINISH,
    PLAIN_PREPARE,
    Cache,
    Pipeline,
    Trace,
    Translations,
)
from motet_shared.documents import FinishOptions, PrepareOptions
from motet_shared.serving import metrics
from motet_shared.serving.batching import Batcher
from motet_shared.stages import Transport
from motet_shared.strategy import ModelCard, Strategy

_LONGEST_TEXT = 200
_MOST_TEXTS = 32
_UNLIMITED = 1_000_000


class MergingPipeline(Pipeline):
    """Nobody waits for company: requests merge only if one turn of the event loop brought them.

    Each stage then runs many times in a row, while its code is in the processor's cache.
    """

    def __init__(self, transport: Transport, cache: Cache | None = None) -> None:
        super().__init__(transport, cache)
        self._batcher = Batcher(_UNLIMITED, smallest=_MOST_TEXTS, largest=_MOST_TEXTS)

    async def translate(
        self,
        card: ModelCard,
        strategy: Strategy,
        texts: Sequence[str],
        finish: FinishOptions = PLAIN_FINISH,
        prepare: PrepareOptions = PLAIN_PREPARE,
        trace: Trace | None = None,
    ) -> Translations:
        alone = super().translate
        if trace or len(texts) != 1 or len(texts[0]) > _LONGEST_TEXT:
            return await alone(card, strategy, texts, finish, prepare, trace)

        async def together(texts: list[str]) -> list[Translations]:
            finished, degraded = await alone(card, strategy, texts, finish, prepare)
            for service in degraded:
                metrics.DEGRADED.labels(service).inc(len(texts) - 1)  # the pipeline counted one
            return [Translations([each], degraded) for each in finished]

        # A strategy has no hash. Its id is safe for as long as the call holds it.
        key = card.pair, card.version, id(strategy), finish, prepare
        return (await self._batcher.submit(key, together, texts))[0]
