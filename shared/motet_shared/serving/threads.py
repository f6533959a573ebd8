"""Runs a request's work on a thread, where it stops if the request is cancelled."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextvars import copy_context
from threading import Event
from typing import TypeVar

from motet_shared.cancellation import IS_CANCELLED
from motet_shared.serving.context import CURRENT, SizeClass

Result = TypeVar("Result")

# The work holds the GIL, so more threads would only slow the event loop. Short requests use the
# loop's own.
_THREADS = {
    each: ThreadPoolExecutor(2, each.name.lower()) for each in (SizeClass.MEDIUM, SizeClass.LARGE)
}
_TURN_SECONDS, _PAUSE_SECONDS = 0.002, 0.00005


async def in_thread(work: Callable[[], Result], threads: Executor | None = None) -> Result:
    """By default, on the threads of the request's size class."""
    size_class, context, cancelled = CURRENT.get().size_class, copy_context(), Event()
    threads = threads or _THREADS.get(size_class)
    is_short = size_class is SizeClass.SHORT
    context.run(IS_CANCELLED.set, cancelled.is_set if is_short else _pausing(cancelled.is_set))
    try:
        return await asyncio.get_running_loop().run_in_executor(threads, context.run, work)
    except asyncio.CancelledError:
        cancelled.set()
        raise


async def in_thread_if_large(work: Callable[[], Result]) -> Result:
    """For quick work, such as encoding, of which only a large request has much."""
    return await in_thread(work) if CURRENT.get().size_class is SizeClass.LARGE else work()


def _pausing(is_cancelled: Callable[[], bool]) -> Callable[[], bool]:
    """Also hands the GIL to any thread that waits for it.

    Python only does so once it has been held for the whole switch interval. A loop that calls brief
    kernels never holds it that long, and has it back before the waiting thread can wake.
    """
    turn_ends = time.monotonic() + _TURN_SECONDS

    def check() -> bool:
        nonlocal turn_ends
        if time.monotonic() > turn_ends:
            time.sleep(_PAUSE_SECONDS)
            turn_ends = time.monotonic() + _TURN_SECONDS
        return is_cancelled()

    return check
