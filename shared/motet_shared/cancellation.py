"""Stops work on a thread once nobody waits for it. A thread cannot be stopped from outside."""

from contextvars import ContextVar
from threading import Event

CANCELLED = ContextVar[Event | None]("cancelled", default=None)
"""On a thread that works for a task, the event that is set when that task is cancelled."""


class WorkCancelled(BaseException):
    """Like asyncio's own, it passes through `except Exception`."""


def stop_if_cancelled() -> None:
    """Call it in each loop whose time grows with a user's input."""
    if (cancelled := CANCELLED.get()) and cancelled.is_set():
        raise WorkCancelled
