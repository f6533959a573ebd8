"""A request's id, deadline and trace, which follow it through every task and service."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

ID_HEADER = "x-request-id"
TIMEOUT_HEADER = "motet-timeout"
TRACE_HEADER = "traceparent"


@dataclass(slots=True)
class Context:
    """One client's request or, for a batch, all those that were merged into it."""

    ids: tuple[str, ...] = ()
    deadline: float = float("inf")
    """On the clock of `time.monotonic`."""
    spans: tuple[str, ...] = ()
    """The `traceparent` of each request that is being traced."""

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def headers(self, seconds: float) -> dict[str, str]:
        """The headers of a call to a service, which has `seconds` to answer."""
        headers = {ID_HEADER: ",".join(self.ids), TIMEOUT_HEADER: f"{seconds:.3f}"}
        if self.spans:
            headers[TRACE_HEADER] = ",".join(self.spans)
        return headers


def merged(contexts: Sequence[Context]) -> Context:
    """A batch's context, with all its requests' ids and the latest of their deadlines."""
    if len(contexts) == 1:
        return contexts[0]
    return Context(
        tuple(each for context in contexts for each in context.ids),
        max(context.deadline for context in contexts),
        tuple(each for context in contexts for each in context.spans),
    )


_OUTSIDE_A_SERVER = Context()

CURRENT = ContextVar("context", default=_OUTSIDE_A_SERVER)


@contextmanager
def within_share(share: float) -> Iterator[None]:
    """Gives the work inside only a share of the time that is left."""
    context = CURRENT.get()
    now = time.monotonic()
    token = CURRENT.set(Context(context.ids, now + share * (context.deadline - now), context.spans))
    try:
        yield
    finally:
        CURRENT.reset(token)
