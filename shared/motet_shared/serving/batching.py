"""Merges concurrent calls into batches, and cuts large calls into several."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

from motet_shared.errors import UnavailableError

Item = TypeVar("Item")
Result = TypeVar("Result")

Send = Callable[[list[Item]], Awaitable[Sequence[Result]]]


class _Call:
    """One caller's items, whose results may come from several batches in any order."""

    def __init__(self, send: Send[Any, Any], items: Sequence[Any]) -> None:
        self.send = send
        self.items = items
        self.taken = 0
        self.missing = len(items)
        self.results: list[Any] = [None] * len(items)
        self.outcome: asyncio.Future[list[Any]] = asyncio.get_running_loop().create_future()

    def deliver(self, start: int, results: Sequence[Any]) -> None:
        self.results[start : start + len(results)] = results
        self.missing -= len(results)
        if not self.missing and not self.outcome.done():
            self.outcome.set_result(self.results)

    def fail(self, error: Exception) -> None:
        if not self.outcome.done():
            self.outcome.set_exception(error)


class _Share(NamedTuple):
    """The part of a call that is in one batch."""

    call: _Call
    start: int
    items: Sequence[Any]


class Batcher:
    """Keeps up to `slots` batches under way.

    There is no timer: a call that finds a free slot leaves at once, and batches form only from
    calls that had to wait anyway. Calls take turns, so a large one does not starve small ones.
    Waiting items are spread over the slots in batches of `smallest` to `largest`.
    """

    def __init__(self, slots: int, smallest: int, largest: int) -> None:
        self.slots = slots
        self._smallest = smallest
        self._largest = largest
        self._lanes: dict[Hashable, deque[_Call]] = {}
        self._waiting = 0
        self._busy = 0
        self._tasks: set[asyncio.Task[None]] = set()

    async def submit(
        self, key: Hashable, send: Send[Item, Result], items: Sequence[Item]
    ) -> list[Result]:
        """One result for each item. Calls with equal keys must have interchangeable `send`s."""
        if not items:
            return []
        call = _Call(send, items)
        self._lanes.setdefault(key, deque()).append(call)
        self._waiting += len(items)
        self._open_slot()
        return await call.outcome

    def _open_slot(self) -> None:
        if self._lanes and self._busy < self.slots:
            self._busy += 1
            task = asyncio.create_task(self._work())
            self._tasks.add(task)  # the event loop holds tasks only weakly
            task.add_done_callback(self._tasks.discard)

    async def _work(self) -> None:
        try:
            while self._lanes:
                if batch := self._take():
                    self._open_slot()
                    await self._send(batch)
        finally:
            self._busy -= 1

    def _take(self) -> list[_Share]:
        """A batch from the lane that has waited longest, which then goes to the back."""
        key = next(iter(self._lanes))
        lane = self._lanes.pop(key)
        room = min(max(-(-self._waiting // self.slots), self._smallest), self._largest)
        batch = []
        while lane and room:
            call = lane.popleft()
            if call.outcome.done():  # cancelled, or failed in an earlier batch
                self._waiting -= len(call.items) - call.taken
                continue
            items = call.items[call.taken : call.taken + room]
            batch.append(_Share(call, call.taken, items))
            call.taken += len(items)
            self._waiting -= len(items)
            room -= len(items)
            if call.taken < len(call.items):
                lane.append(call)
        if lane:
            self._lanes[key] = lane
        return batch

    async def _send(self, batch: list[_Share]) -> None:
        items = [item for share in batch for item in share.items]
        try:
            results = await batch[0].call.send(items)
            if len(results) != len(items):
                raise ValueError(f"{len(results)} results for {len(items)} items")
        except Exception as error:
            # One bad item must fail only its own call, so each is tried again alone.
            for share in batch:
                if len(batch) == 1 or isinstance(error, UnavailableError):
                    share.call.fail(error)
                else:
                    await self._send([share])
            return
        position = 0
        for share in batch:
            share.call.deliver(share.start, results[position : position + len(share.items)])
            position += len(share.items)
