"""Runs a request's work on a thread, where it stops if the request is cancelled."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextvars import copy_context
from threading import Event
from typing import TypeVar

from motet_shared.cancellation import CANCELLED
from motet_shared.serving.context import CURRENT, SizeClass

Result = TypeVar("Result")

# The work holds the GIL, so more threads would only slow the event loop. Short requests use the
# loop's own.
_THREADS = {
    each: ThreadPoolExecutor(2, each.name.lower()) for each in (SizeClass.MEDIUM, SizeClass.LARGE)
}


async def in_thread(work: Callable[[], Result], threads: Executor | None = None) -> Result:
    """By default, on the threads of the request's size class."""
    threads = threads or _THREADS.get(CURRENT.get().size_class)
    context, cancelled = copy_context(), Event()
    context.run(CANCELLED.set, cancelled)
    try:
        return await asyncio.get_running_loop().run_in_executor(threads, context.run, work)
    except asyncio.CancelledError:
        cancelled.set()
        raise


async def in_thread_if_large(work: Callable[[], Result]) -> Result:
    """For quick work, such as encoding, of which only a large request has much."""
    return await in_thread(work) if CURRENT.get().size_class is SizeClass.LARGE else work()
