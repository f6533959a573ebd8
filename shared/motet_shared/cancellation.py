"""Stops work on a thread once nobody waits for it. A thread cannot be stopped from outside."""

from collections.abc import Callable
from contextvars import ContextVar

IS_CANCELLED = ContextVar[Callable[[], bool] | None]("is_cancelled", default=None)
"""On a thread that works for a task, tells whether that task is cancelled."""


class WorkCancelled(BaseException):
    """Like asyncio's own, it passes through `except Exception`."""


def stop_if_cancelled() -> None:
    """Call it in each loop whose time grows with a user's input."""
    if (is_cancelled := IS_CANCELLED.get()) and is_cancelled():
        raise WorkCancelled
