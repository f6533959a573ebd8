"""Receives a request's body. One that stalls, or has no room, is given up with what it holds."""

import asyncio
import time
from dataclasses import dataclass

from starlette.types import Message, Receive

from motet_shared.errors import UnavailableError
from motet_shared.serving.context import SizeClass
from motet_shared.serving.web import ReadTimeoutError

READ_SECONDS = 15.0
"""How far a body may fall behind the slowest rate."""
_SLOWEST_BYTES_PER_SECOND = 1000


@dataclass
class ByteBudget:
    """What is left for the bodies that are still arriving."""

    free: int


class BodyReader:
    def __init__(self, receive: Receive, budget: ByteBudget) -> None:
        self.size = 0
        self.is_complete = False
        self._receive = receive
        self._budget = budget
        self._held = 0
        self._seconds_left = READ_SECONDS

    async def receive(self) -> Message:
        started = time.monotonic()
        try:
            async with asyncio.timeout(self._seconds_left):
                message = await self._receive()
        except TimeoutError:
            raise ReadTimeoutError("the body stopped arriving: send the request again") from None
        size = len(message.get("body", b""))
        self.size += size
        if message.get("more_body"):
            gained = size / _SLOWEST_BYTES_PER_SECOND - (time.monotonic() - started)
            self._seconds_left = min(self._seconds_left + gained, READ_SECONDS)
            self._hold(size)
        else:
            self.is_complete = message["type"] == "http.request"
            self.release()
        return message

    def release(self) -> None:
        self._budget.free += self._held
        self._held = 0

    def _hold(self, size: int) -> None:
        if size > self._budget.free and SizeClass.of(self.size) is SizeClass.LARGE:
            raise UnavailableError("too many uploads are under way: try again shortly")
        self._budget.free -= size
        self._held += size
