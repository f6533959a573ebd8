"""uvicorn's HTTP/1.1 protocol, with limits on slow clients, and cheap refusals under overload."""

import asyncio
import math
import time
from functools import lru_cache
from typing import Any, cast

import httptools
from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)

from motet_shared.serving.middleware import MIDDLEWARE, REFUSALS, RequestMiddleware, refusal

_MAX_HEAD_BYTES = 1 << 20
_FIRST_REQUEST_SECONDS = 1.0


class HttpProtocol(HttpToolsProtocol):
    """The keep-alive timeout also ends a head that is never finished, or a reply that is not read.

    It ignores `Upgrade`, as RFC 9110 allows. Java's HttpClient and `curl --http2` send one.
    httptools stops at the end of such a request's headers, and uvicorn would drop its body. The
    request is therefore parsed again, without that header.
    """

    _bytes_since_body = 0
    _is_refused = False
    _write_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_request()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._unset_keepalive_if_required()
        self._cancel_write_timer()

    def data_received(self, data: bytes) -> None:
        # httptools would keep a header, or a trailer, of any length.
        if self._bytes_since_body > _MAX_HEAD_BYTES:
            self.send_400_response("The headers are over 1 MiB: send fewer.")
            return
        self._bytes_since_body += len(data)
        while True:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as upgrade:
                if self.scope["method"] == "CONNECT":  # an upgrade whatever its headers say
                    break
                data = self._head_without_upgrade() + data[upgrade.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
            except httptools.HttpParserError:
                break
        self.send_400_response("Invalid HTTP request received.")

    def on_headers_complete(self) -> None:
        self._bytes_since_body = 0
        outer: RequestMiddleware | None = self.app_state.get(MIDDLEWARE)
        if outer and outer.admission.is_full and self._is_plain_post():
            # With no task, and the body skipped. The middleware refuses any other request.
            self._is_refused, root = True, outer.settings.root_path.encode()
            self.transport.write(_refusal_bytes(self.url.removeprefix(root)[:4]))
            self._await_request()
            REFUSALS.inc()
        else:
            self._is_refused = False
            self._unset_keepalive_if_required()
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._bytes_since_body = 0
        if not self._is_refused:
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._is_refused:
            super().on_message_complete()

    def shutdown(self) -> None:
        """A new connection's request is on its way, and its client would not send it again."""
        if self.cycle is None:
            self.loop.call_later(_FIRST_REQUEST_SECONDS, super().shutdown)
        else:
            super().shutdown()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._check_writing(math.inf)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._cancel_write_timer()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        if cycle.scope["method"] == "POST" and not cycle.waiting_for_100_continue:
            cycle.transport = cast(asyncio.Transport, _ReplyTransport(self.transport))
        super()._start_asgi_task(cycle, app)

    def _is_plain_post(self) -> bool:
        """Whether it can be answered at once, on a connection that stays open."""
        return (
            (self.cycle is None or self.cycle.response_complete)
            and self.parser.get_method() == b"POST"
            and self.parser.get_http_version() == "1.1"
            and self.parser.should_keep_alive()
            and not (self.parser.should_upgrade() or self.expect_100_continue)
            and not self.flow.write_paused
            and time.monotonic() < self.deadline
        )

    def _await_request(self) -> None:
        self._unset_keepalive_if_required()
        self.timeout_keep_alive_task = self.loop.call_later(
            self.timeout_keep_alive, self.timeout_keep_alive_handler
        )

    def _check_writing(self, unsent_before: float) -> None:
        if (unsent := self.transport.get_write_buffer_size()) >= unsent_before:
            self.transport.abort()  # `close` would wait for the buffer to empty
        else:
            seconds = self.timeout_keep_alive
            self._write_timer = self.loop.call_later(seconds, self._check_writing, unsent)

    def _cancel_write_timer(self) -> None:
        if self._write_timer:
            self._write_timer.cancel()

    def _should_upgrade(self) -> bool:
        return True  # so uvicorn starts no work on the first reading of the request

    def _head_without_upgrade(self) -> bytes:
        method, version = self.scope["method"].encode(), self.scope["http_version"].encode()
        headers = (b"%s: %s\r\n" % header for header in self.headers if header[0] != b"upgrade")
        return b"%s %s HTTP/%s\r\n%s\r\n" % (method, self.url, version, b"".join(headers))


class _ReplyTransport:
    """Sends a reply's head with its body. Apart, each is a packet, and each wakes the client."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None

    def write(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
        else:
            self._transport.write(self._head + data)
            self._head = b""

    def close(self) -> None:
        self._transport.close()


@lru_cache(maxsize=16)
def _refusal_bytes(start_of_path: bytes) -> bytes:
    reply = refusal(start_of_path.decode("latin-1"))
    headers = b"".join(b"%s: %s\r\n" % header for header in reply.raw_headers)
    return b"%s%s\r\n%s" % (STATUS_LINE[reply.status_code], headers, reply.body)
