"""A cache of each sentence's checked translations, shared between gateways through Redis."""

import asyncio
import hashlib
import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import msgspec
from redis import RedisError
from redis.asyncio import Redis

from motet_shared.cards import ModelId
from motet_shared.errors import InputError, UnavailableError
from motet_shared.meaning.contracts import CheckedList
from motet_shared.sentence import Sentence
from motet_shared.serving import metrics, wire
from motet_shared.serving.batching import Batcher
from motet_shared.strategy import Strategy

_TIMEOUT_SECONDS = 0.25
_BACKOFF_SECONDS = 2.0

_HITS, _MISSES = map(metrics.CACHE_LOOKUPS.labels, ("hit", "miss"))

log = logging.getLogger("motet.gateway")


class RedisCache:
    """When Redis fails or hangs, every look-up misses for a short back-off, then it retries."""

    def __init__(self, url: str, seconds: int) -> None:
        try:
            self._redis = Redis.from_url(url)
        except ValueError as error:
            raise InputError(f"the cache's address is not usable: {error}") from None
        self._seconds = seconds
        self._retry_at = 0.0
        self._batcher = Batcher(slots=2, smallest=512, largest=512)

    async def read(
        self, model: ModelId, strategy: Strategy, sentences: Sequence[Sentence]
    ) -> list[CheckedList | None]:
        keys = _keys(model, strategy, sentences)
        answers = [_answer(value) for value in await self._batcher.submit("get", self._get, keys)]
        misses = sum(answer is None for answer in answers)
        _MISSES.inc(misses)
        _HITS.inc(len(answers) - misses)
        return answers

    async def write(
        self,
        model: ModelId,
        strategy: Strategy,
        sentences: Sequence[Sentence],
        answers: Sequence[CheckedList],
    ) -> None:
        entries = zip(_keys(model, strategy, sentences), map(wire.encode, answers), strict=True)
        await self._batcher.submit("set", self._set, list(entries))

    async def check(self) -> None:
        async with self._attempt():
            await self._redis.ping()
        if self._retry_at:
            raise UnavailableError("the cache does not answer")

    async def aclose(self) -> None:
        await self._redis.aclose()

    async def _get(self, keys: list[str]) -> Sequence[object]:
        if time.monotonic() >= self._retry_at:
            async with self._attempt():
                return list(await self._redis.mget(keys))
        return [None] * len(keys)

    async def _set(self, entries: list[tuple[str, bytes]]) -> Sequence[None]:
        if time.monotonic() >= self._retry_at:
            async with self._attempt(), self._redis.pipeline(transaction=False) as commands:
                for key, value in entries:
                    commands.set(key, value, ex=self._seconds)
                await commands.execute()
        return [None] * len(entries)

    @asynccontextmanager
    async def _attempt(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                yield
        except (RedisError, OSError) as error:
            metrics.CACHE_FAILURES.inc()
            if not self._retry_at:
                log.warning("translating without the cache (%s)", type(error).__name__)
            self._retry_at = time.monotonic() + _BACKOFF_SECONDS
        else:
            self._retry_at = 0.0


def _keys(model: ModelId, strategy: Strategy, sentences: Sequence[Sentence]) -> list[str]:
    """A key covers the strategy's whole plan, and so every option that can change an answer."""
    prefix = f"motet:{wire.FORMAT}:{model}:{_digest(strategy)}"
    return [f"{prefix}:{_digest(sentence)}" for sentence in sentences]


def _digest(message: object) -> str:
    return hashlib.blake2b(wire.encode(message), digest_size=16).hexdigest()


def _answer(value: object) -> CheckedList | None:
    try:
        return wire.decode(value, CheckedList) if isinstance(value, bytes) else None
    except msgspec.DecodeError:
        return None
