"""Requests a minute for each key, counted in the store so that gateways share one limit."""

import time
from contextlib import suppress
from functools import partial
from math import ceil
from typing import NamedTuple

from motet_gateway.errors import HttpError
from motet_gateway.store import Store
from motet_shared.errors import UnavailableError
from motet_shared.serving.batching import Batcher

_WINDOW_SECONDS = 60


class _Usage(NamedTuple):
    total: int = 0
    ends: float = 0.0


class RateLimiter:
    """A key's minute starts with its first request. Without the store, a gateway counts alone."""

    def __init__(self, store: Store) -> None:
        self.store_is_up = True
        self._store = store
        self._usage: dict[str, _Usage] = {}
        self._batcher = Batcher(slots=4, smallest=1024, largest=1024)

    async def hit(self, name: str, per_minute: int) -> None:
        """Counts a request, and refuses it if it is over the limit."""
        usage = self._count_here(name)
        # This gateway's count is a lower bound, so a flood of refusals never reaches the store.
        if usage.total <= per_minute and self.store_is_up:
            with suppress(UnavailableError):
                [usage] = await self._batcher.submit(name, partial(self._count, name), [None])
                self._usage[name] = usage
        if usage.total > per_minute:
            seconds = max(ceil(usage.ends - time.monotonic()), 1)
            raise HttpError(
                429,
                f"this key may make {per_minute:,} requests a minute: try again in {seconds} s",
                {"Retry-After": str(seconds)},
            )

    def _count_here(self, name: str) -> _Usage:
        total, ends = self._usage.get(name, _Usage())
        if ends <= (now := time.monotonic()):
            total, ends = 0, now + _WINDOW_SECONDS
        self._usage[name] = _Usage(total + 1, ends)
        return self._usage[name]

    async def _count(self, name: str, requests: list[None]) -> list[_Usage]:
        total, seconds_left = await self._store.count(name, len(requests), _WINDOW_SECONDS)
        ends = time.monotonic() + seconds_left
        return [_Usage(total - later, ends) for later in reversed(range(len(requests)))]
