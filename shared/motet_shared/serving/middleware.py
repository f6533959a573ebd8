"""Gives every request an id and a deadline, admits it, and logs and measures it."""

import asyncio
import logging
import random
import re
import time

from pydantic import BaseModel
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from motet_shared.errors import UnavailableError
from motet_shared.serving import metrics
from motet_shared.serving.admission import AdmissionController
from motet_shared.serving.bodies import BodyReader, ByteBudget
from motet_shared.serving.context import (
    CURRENT,
    ID_HEADER,
    SIZE_CLASS_HEADER,
    TIMEOUT_HEADER,
    TRACE_HEADER,
    Context,
    SizeClass,
)
from motet_shared.serving.root_path import route_path
from motet_shared.serving.tracing import Tracer, is_traced
from motet_shared.serving.web import OPERATOR_PATHS, json_error

BYTES_PER_TIMEOUT = 2000
"""A request gets the timeout once, and once more for every so many bytes."""

MIDDLEWARE = "motet.middleware"
"""Its key in the lifespan's state, where the HTTP protocol finds it."""

REFUSALS = metrics.REQUESTS.labels("refused", 503)

# Their only result is their reply. A route that stores something is never stopped half way.
_CANCELLABLE_ROUTES = frozenset(
    {"/translate", "/v2/translate", "/translate_file", "/normalize", "/combine", "/detect"}
)
_HUNG_UP = 499  # as in nginx
_UNWATCHED_SECONDS = 0.05
"""A request that is answered this soon is spared the task that watches its connection."""

_OVERLOADED = "the server has more work than it can finish in time: try again shortly"
_REFUSAL_HEADERS = {
    "Retry-After": "1",
    # The refusal comes before CORS is answered. It holds no data, so any page may read it.
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Retry-After",
}
_RELEASE = "motet.release"
_CLIENT_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_ID, _TIMEOUT, _TRACE = (name.encode() for name in (ID_HEADER, TIMEOUT_HEADER, TRACE_HEADER))
_SIZE_CLASS = SIZE_CLASS_HEADER.encode()

log = logging.getLogger("motet.requests")


class ServerSettings(BaseModel, frozen=True):
    service: str = "gateway"
    timeout: float
    max_requests: int
    log_level: str
    workers: int = 1
    root_path: str = ""
    linger: int = 0
    """Seconds to go on accepting requests after SIGINT or SIGTERM."""
    is_public: bool = True
    """False behind a gateway, whose headers give each batch's ids and deadline."""


class RequestMiddleware:
    """ASGI middleware. It is outermost, so that turning a request away costs next to nothing."""

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app = app
        self.settings = settings
        large_bytes = (4 if settings.is_public else 256) << 20
        self.admission = AdmissionController(settings.max_requests, large_bytes)
        self.arriving = ByteBudget((128 if settings.is_public else 1024) << 20)
        self._tracer = Tracer(settings.service) if is_traced() else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            scope.get("state", {})[MIDDLEWARE] = self
            await self._app(scope, receive, send)
            if self._tracer:  # the lifespan has ended
                self._tracer.close()
        elif route_path(scope) in OPERATOR_PATHS:
            await self._app(scope, receive, send)
        elif self.admission.is_full:
            REFUSALS.inc()
            await refusal(route_path(scope))(scope, receive, send)
        else:
            await self._serve(_Exchange(self, scope, receive, send))

    async def _serve(self, exchange: "_Exchange") -> None:
        context = exchange.context
        token = CURRENT.set(context)
        exchange.scope[_RELEASE] = exchange.release
        spans = self._tracer.begin(context, exchange.header_values(_TRACE)) if self._tracer else []
        try:
            await self._app(exchange.scope, exchange.receive, exchange.send)
        except asyncio.CancelledError:
            if exchange.status != _HUNG_UP:
                raise
        except Exception:  # the app has already answered 500
            log.exception("a request failed")
        finally:
            exchange.close()
            exchange.scope.pop(_RELEASE, None)  # it would make a cycle for the collector
            if self._tracer:
                self._tracer.end(spans, context, exchange.route, exchange.status)
            CURRENT.reset(token)


def refusal(path: str) -> Response:
    return json_error(path, 503, _OVERLOADED, _REFUSAL_HEADERS)


def release_admission(scope: Scope) -> None:
    """Frees the place of a request that goes on to wait for work with limits of its own."""
    if release := scope.pop(_RELEASE, None):
        release()


class _Exchange:
    """One request and its reply. Admission waits for the whole body, so slow senders block none."""

    def __init__(
        self, outer: RequestMiddleware, scope: Scope, receive: Receive, send: Send
    ) -> None:
        self.scope = scope
        self.status = 500
        self._settings = outer.settings
        self._admission = outer.admission
        self._receive = receive
        self._send = send
        self._body = BodyReader(receive, outer.arriving)
        self._headers: dict[bytes, bytes] = dict(scope["headers"])
        self._size = len(scope["query_string"])
        self._admitted_at: float | None = None
        self._is_refused = self._is_closed = False
        self._watch: asyncio.TimerHandle | asyncio.Task[None] | None = None

        ids = self.header_values(_ID)
        if not all(map(_CLIENT_ID.fullmatch, ids)):
            ids = [random.randbytes(8).hex()]
        self.context = Context(tuple(ids))
        if not self._settings.is_public and _SIZE_CLASS in self._headers:
            self.context.size_class = SizeClass(int(self._headers[_SIZE_CLASS]))
        self._start_clock()

    @property
    def route(self) -> str:
        """The route's pattern. The path itself is the client's text."""
        return getattr(self.scope.get("route"), "path", "unknown")

    def header_values(self, header: bytes) -> list[str]:
        value = self._headers.get(header, b"").decode("latin-1")
        return [value] if self._settings.is_public else value.split(",")

    async def receive(self) -> Message:
        if self._body.is_complete:
            return await self._receive()
        message = await self._body.receive()
        if self._body.is_complete:
            await self._admit()
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.status = message["status"]
            if self._settings.is_public:
                message["headers"] = [*message["headers"], (_ID, self.context.ids[0].encode())]
        elif not message.get("more_body"):
            self.close()  # now, since the app may go on with work of its own
        await self._send(message)

    def release(self) -> None:
        if self._admitted_at is not None:
            seconds, self._admitted_at = time.monotonic() - self._admitted_at, None
            self._admission.release(self._size, seconds / self._allowed)

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        self._body.release()
        if self._watch:
            self._watch.cancel()
            self._watch = None
        if self._is_refused:
            REFUSALS.inc()
            return
        seconds = time.monotonic() - self._started
        self.release()
        count, latency = metrics.reply_meters(self.route, self.status)
        count.inc()
        latency.observe(seconds)
        level = logging.WARNING if self.status >= 500 else logging.INFO
        if log.isEnabledFor(level):
            fields = {"route": self.route, "status": self.status, "ms": round(seconds * 1000, 1)}
            log.log(level, "answered", extra={"fields": fields})

    async def _admit(self) -> None:
        self._size += self._body.size
        self._start_clock()
        if self._settings.is_public:
            self.context.size_class = SizeClass.of(self._size)
        if not await self._admission.acquire(self._size, self._allowed):
            self._is_refused = True
            raise UnavailableError(_OVERLOADED)
        self._admitted_at = time.monotonic()
        is_cancellable = self.route in _CANCELLABLE_ROUTES or not self._settings.is_public
        if is_cancellable and (task := asyncio.current_task()):
            self._watch = task.get_loop().call_later(_UNWATCHED_SECONDS, self._start_watching, task)

    def _start_watching(self, task: asyncio.Task[None]) -> None:
        async def cancel_on_hang_up() -> None:
            await self._receive()  # after the body, ASGI has only the disconnection to report
            self.status = _HUNG_UP
            task.cancel()

        self._watch = asyncio.create_task(cancel_on_hang_up())

    def _start_clock(self) -> None:
        self._allowed = self._settings.timeout * (1 + self._size / BYTES_PER_TIMEOUT)
        if not self._settings.is_public and _TIMEOUT in self._headers:
            self._allowed = max(float(self._headers[_TIMEOUT]), 0.001)
        self._started = time.monotonic()
        self.context.deadline = self._started + self._allowed
