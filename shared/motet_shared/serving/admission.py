"""Admission control: a server starts only as much work as it can finish in time."""

import asyncio
from collections import deque
from contextlib import suppress

from motet_shared.serving import metrics
from motet_shared.serving.context import SizeClass

_INITIAL_LIMIT = 64
_MIN_LIMIT = 16

# A request may use this share of its time in the queue, and should need no more to run.
_TIME_SHARE = 1 / 3


class AdmissionController:
    """An adaptive concurrency limit with a queue, so that a refused request has cost no work.

    The limit rises while it is reached and requests are quick, and falls while they are slow. The
    queue absorbs a burst or a stall. Once a request times out in it, the server is overloaded, and
    refuses without queueing until that ends. Large requests share a budget of bytes instead.
    """

    def __init__(self, requests: int, large_bytes: int) -> None:
        self._max_requests = requests
        self._limit: float = _INITIAL_LIMIT
        self._running = 0
        self._queue: deque[asyncio.Future[None]] = deque()
        self._is_overloaded = False
        self._free_bytes = large_bytes
        self._requests = 0

    @property
    def is_full(self) -> bool:
        return self._requests >= self._max_requests or (
            self._is_overloaded and self._running >= self._limit
        )

    async def acquire(self, size: int, seconds: float) -> bool:
        """Whether a request with a timeout of `seconds` may run. If so, it must `release`."""
        is_large = SizeClass.of(size) is SizeClass.LARGE
        if self.is_full or (is_large and self._free_bytes <= 0):
            return False
        self._count(1)
        if is_large:
            self._free_bytes -= size
        elif self._running < self._limit:
            self._running += 1
        elif not await self._wait(seconds * _TIME_SHARE):
            self._is_overloaded = True
            self._count(-1)
            return False
        return True

    def release(self, size: int, share_of_time: float) -> None:
        self._count(-1)
        if SizeClass.of(size) is SizeClass.LARGE:
            self._free_bytes += size
            return
        if share_of_time > _TIME_SHARE:
            # Time grows with the requests at work, so this many would have been quick enough.
            fitting = self._running * _TIME_SHARE / share_of_time
            self._limit = max(min(self._limit, fitting), _MIN_LIMIT)
        elif share_of_time < _TIME_SHARE / 2 and self._running >= self._limit:
            self._limit += 1
        self._running -= 1
        self._is_overloaded &= self._running >= self._limit / 2
        while self._queue and self._running < self._limit:
            if not (waiter := self._queue.popleft()).done():
                self._running += 1
                waiter.set_result(None)

    async def _wait(self, seconds: float) -> bool:
        """Whether a place came free in time."""
        waiter = asyncio.get_running_loop().create_future()
        self._queue.append(waiter)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await waiter
        return not waiter.cancelled()

    def _count(self, change: int) -> None:
        self._requests += change
        metrics.ADMITTED.set(self._requests)
