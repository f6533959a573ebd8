"""Bounds the work that a server has begun, so that what it begins it can finish in time."""

import asyncio
from collections import deque

from motet_shared.serving import metrics

_FIRST_PLACES = 64
_FEWEST_PLACES = 16
_SMALL_BYTES = 16 << 10

# A request may use this share of its time to wait for a place, and should need no more in it.
_SHARE = 1 / 3


class Admission:
    """Small requests queue for places, so that one which is turned away has cost no work.

    There are more places while they are all taken and requests are quick, and fewer while requests
    are slow. A queue rides out a burst or a stall. Once somebody has waited in vain it is an
    overload, and until that ends nobody queues. Large requests share a budget of bytes instead.
    """

    def __init__(self, requests: int, large_bytes: int) -> None:
        self._most = requests
        self._places: float = _FIRST_PLACES
        self._taken = 0
        self._queue: deque[asyncio.Future[bool]] = deque()
        self._is_overloaded = False
        self._free_bytes = large_bytes
        self._requests = 0

    @property
    def is_full(self) -> bool:
        return self._requests >= self._most or (self._is_overloaded and self._taken >= self._places)

    async def enter(self, size: int, seconds: float) -> bool:
        """Whether a request that has `seconds` in all may go ahead. If so, it must `leave`."""
        if self.is_full or (size > _SMALL_BYTES and self._free_bytes <= 0):
            return False
        self._count(1)
        if size > _SMALL_BYTES:
            self._free_bytes -= size
        elif self._taken < self._places:
            self._taken += 1
        elif not await self._wait(seconds * _SHARE):
            self._is_overloaded = True
            self._count(-1)
            return False
        return True

    def leave(self, size: int, share_of_time: float) -> None:
        self._count(-1)
        if size > _SMALL_BYTES:
            self._free_bytes += size
            return
        if share_of_time > _SHARE:
            # Time grows with the requests at work, so this many would have been quick enough.
            fitting = self._taken * _SHARE / share_of_time
            self._places = max(min(self._places, fitting), _FEWEST_PLACES)
        elif share_of_time < _SHARE / 2 and self._taken >= self._places:
            self._places += 1
        self._taken -= 1
        self._is_overloaded &= self._taken >= self._places / 2
        while self._queue and self._taken < self._places:
            if not (turn := self._queue.popleft()).done():
                self._taken += 1
                turn.set_result(True)

    async def _wait(self, seconds: float) -> bool:
        loop = asyncio.get_running_loop()
        turn = loop.create_future()
        self._queue.append(turn)

        def give_up() -> None:
            if not turn.done():
                turn.set_result(False)

        timer = loop.call_later(seconds, give_up)
        is_admitted: bool = await turn  # only a server that is stopping cancels this
        timer.cancel()
        return is_admitted

    def _count(self, change: int) -> None:
        self._requests += change
        metrics.ADMITTED.set(self._requests)
