"""Merges concurrent calls into batches, and cuts large calls into several."""

import asyncio
import math
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

from motet_shared.errors import UnavailableError
from motet_shared.serving.context import CURRENT, merged
from motet_shared.serving.metrics import service_meters
from motet_shared.serving.workload import length, workload

Item = TypeVar("Item")
Result = TypeVar("Result")

Send = Callable[[list[Item]], Awaitable[Sequence[Result]]]

# A batch that nobody waits for may still end by itself: one that is nearly done keeps its
# connection, and one that times out is held against its replica.
_GRACE_SECONDS = 0.02


class _Call:
    """One caller's items, whose results may come from several batches in any order."""

    def __init__(self, send: Send[Any, Any], items: Sequence[Any], service: str | None) -> None:
        self.send = send
        # A neural system is faster on sentences of like length, and short ones even out the end.
        self.order = sorted(range(len(items)), key=lambda at: -length(items[at]))
        self.items = [items[at] for at in self.order]
        self.workloads = list(map(workload, self.items)) if service else [1] * len(items)
        self.meters = service_meters(service) if service else None
        self.context = CURRENT.get()
        self.taken = 0
        self.missing = len(items)
        self.results: list[Any] = [None] * len(items)
        self.outcome: asyncio.Future[list[Any]] = asyncio.get_running_loop().create_future()

    def take(self, capacity: float, at_least: int) -> "_Slice":
        """The next items that fit in `capacity`."""
        start, used = self.taken, 0
        while self.taken < len(self.items) and (
            used + self.workloads[self.taken] <= capacity or self.taken - start < at_least
        ):
            used += self.workloads[self.taken]
            self.taken += 1
        if self.meters:
            self.meters.queue_depth.dec(self.taken - start)
        return _Slice(self, start, self.items[start : self.taken], used)

    def deliver(self, start: int, results: Sequence[Any]) -> None:
        for at, result in enumerate(results, start):
            self.results[self.order[at]] = result
        self.missing -= len(results)
        if not self.missing and not self.outcome.done():
            self.outcome.set_result(self.results)

    def fail(self, error: Exception) -> None:
        if not self.outcome.done():
            self.outcome.set_exception(error)


class _Slice(NamedTuple):
    """The part of a call that is in one batch."""

    call: _Call
    start: int
    items: Sequence[Any]
    workload: int


class Batcher:
    """Keeps up to `slots` batches under way.

    A call that finds a free slot is sent at once, and batches form only from calls that had to wait
    anyway. Waiting items are spread over the slots in batches of `smallest` to `largest`. Calls too
    large for one batch have a lane of their own, and lanes take turns, so small ones never starve.
    """

    def __init__(self, slots: int, smallest: int, largest: int) -> None:
        self.slots = slots
        self.short_batches = math.inf
        """How many batches under `smallest` one lane may have under way. Its other calls wait."""
        self._smallest = smallest
        self._largest = largest
        self._lanes: dict[Hashable, deque[_Call]] = {}
        self._in_flight: Counter[Hashable] = Counter()
        self._waiting = 0
        self._is_opening = False
        self._workers: dict[asyncio.Task[Any] | None, list[_Slice]] = {}
        """Each worker's batch. The event loop holds tasks only weakly."""

    async def submit(
        self,
        key: Hashable,
        send: Send[Item, Result],
        items: Sequence[Item],
        service: str | None = None,
    ) -> list[Result]:
        """One result for each item. Calls with equal keys must have interchangeable `send`s.

        A call to a `service` is sized by workload, is measured, and ends at its request's deadline.
        Its batch is cancelled once every caller in it has given up.
        """
        if not items:
            return []
        call = _Call(send, items, service)
        seconds = call.context.seconds_left if service else math.inf
        if seconds <= 0:
            raise _timed_out(service)
        total = sum(call.workloads)
        self._lanes.setdefault((key, total > self._largest), deque()).append(call)
        self._waiting += total
        if call.meters:
            call.meters.queue_depth.inc(len(items))
        self._open_slot()
        loop, timer = asyncio.get_running_loop(), None
        if seconds < math.inf:
            timer = loop.call_later(seconds, lambda: call.fail(_timed_out(service)))
        try:
            return await call.outcome
        finally:
            if timer:
                timer.cancel()
            if service and call.missing:
                loop.call_later(_GRACE_SECONDS, self._cancel_unwanted)

    def _cancel_unwanted(self) -> None:
        for worker, batch in self._workers.items():
            if worker and batch and all(piece.call.outcome.done() for piece in batch):
                batch.clear()
                worker.cancel()
                worker.add_done_callback(lambda _: self._open_slot())

    def _open_slot(self) -> None:
        """Starts one more worker if a slot is free. That one starts the next if work remains."""
        if len(self._workers) < self.slots and not self._is_opening and self._next_lane():
            self._is_opening = True
            self._workers[asyncio.create_task(self._work())] = []

    async def _work(self) -> None:
        self._is_opening, worker = False, asyncio.current_task()
        try:
            while key := self._next_lane():
                if batch := self._take(key):
                    self._in_flight[key] += 1
                    self._workers[worker] = [*batch]
                    self._open_slot()
                    try:
                        await self._send(batch)
                    finally:
                        self._in_flight -= Counter([key])  # this drops the key at zero
        finally:
            del self._workers[worker]

    def _next_lane(self) -> Hashable | None:
        """The lane that has waited longest, among those that may send."""
        for key in self._lanes:
            if self._waiting >= self._smallest or self._in_flight[key] < self.short_batches:
                return key
        return None

    def _take(self, key: Hashable) -> list[_Slice]:
        """A batch from a lane, which then goes to the back."""
        lane = self._lanes.pop(key)
        capacity = min(max(-(-self._waiting // self.slots), self._smallest), self._largest)
        batch: list[_Slice] = []
        while lane and capacity > 0:
            call = lane.popleft()
            if call.outcome.done():  # cancelled, late, or failed in an earlier batch
                self._waiting -= call.take(math.inf, 0).workload
                continue
            piece = call.take(capacity, at_least=0 if batch else 1)
            if not piece.items:
                lane.appendleft(call)
                break
            batch.append(piece)
            self._waiting -= piece.workload
            capacity -= piece.workload
            if call.taken < len(call.items):
                lane.append(call)
        if lane:
            self._lanes[key] = lane
        return batch

    async def _send(self, batch: list[_Slice]) -> None:
        items = [item for piece in batch for item in piece.items]
        first = batch[0].call
        CURRENT.set(merged([piece.call.context for piece in batch]))
        started = time.perf_counter()
        try:
            results = await first.send(items)
            if len(results) != len(items):
                raise ValueError(f"{len(results)} results for {len(items)} items")
        except Exception as error:
            # One bad item must fail only its own call, so each is tried again alone.
            for piece in batch:
                if len(batch) == 1 or isinstance(error, UnavailableError):
                    piece.call.fail(error)
                else:
                    await self._send([piece])
            return
        if first.meters:
            first.meters.batch_size.observe(len(items))
            first.meters.batch_seconds.observe(time.perf_counter() - started)
        position = 0
        for piece in batch:
            piece.call.deliver(piece.start, results[position : position + len(piece.items)])
            position += len(piece.items)


def _timed_out(service: str | None) -> UnavailableError:
    return UnavailableError(f"the {service} did not answer in time: try again shortly")
