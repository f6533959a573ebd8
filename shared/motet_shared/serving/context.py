"""A request's id, deadline, size and trace, which follow it through every task and service."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum

ID_HEADER = "x-request-id"
TIMEOUT_HEADER = "motet-timeout"
TRACE_HEADER = "traceparent"
SIZE_CLASS_HEADER = "motet-size-class"

_SHORT_BYTES, _MEDIUM_BYTES = 1 << 10, 16 << 10


class SizeClass(IntEnum):
    """Each has its own queues and threads in every process, so that none waits for another."""

    SHORT = 0
    MEDIUM = 1
    LARGE = 2

    @staticmethod
    def of(size: int) -> "SizeClass":
        """The class of a request of so many bytes."""
        if size <= _SHORT_BYTES:
            return SizeClass.SHORT
        return SizeClass.MEDIUM if size <= _MEDIUM_BYTES else SizeClass.LARGE


@dataclass(slots=True)
class Context:
    """One client's request or, for a batch, all those that were merged into it."""

    ids: tuple[str, ...] = ()
    deadline: float = float("inf")
    """On the clock of `time.monotonic`."""
    spans: tuple[str, ...] = ()
    """The `traceparent` of each request that is being traced."""
    size_class: SizeClass = SizeClass.SHORT

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def headers(self, seconds: float) -> dict[str, str]:
        """The headers of a call to a service, which has `seconds` to answer."""
        headers = {ID_HEADER: ",".join(self.ids), TIMEOUT_HEADER: f"{seconds:.3f}"}
        if self.spans:
            headers[TRACE_HEADER] = ",".join(self.spans)
        if self.size_class:
            headers[SIZE_CLASS_HEADER] = str(self.size_class)
        return headers


def merged(contexts: Sequence[Context]) -> Context:
    """A batch's context, with all its requests' ids and the latest of their deadlines."""
    if len(contexts) == 1:
        return contexts[0]
    return Context(
        tuple(each for context in contexts for each in context.ids),
        max(context.deadline for context in contexts),
        tuple(each for context in contexts for each in context.spans),
        contexts[0].size_class,
    )


_OUTSIDE_A_SERVER = Context()

CURRENT = ContextVar("context", default=_OUTSIDE_A_SERVER)


@contextmanager
def within_share(share: float) -> Iterator[None]:
    """Gives the work inside only a share of the time that is left."""
    context = CURRENT.get()
    now = time.monotonic()
    deadline = now + share * (context.deadline - now)
    token = CURRENT.set(Context(context.ids, deadline, context.spans, context.size_class))
    try:
        yield
    finally:
        CURRENT.reset(token)
