"""Bounded load on 127.0.0.1. It speaks HTTP itself, since it shares the cores with the server."""

import asyncio
import itertools
import json
import math
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, cast

import uvloop

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
_IS_COMPLETE = re.compile(rb'"degraded":\[\]|"(normalized|combined)Text|FileUrl|<name>text</name>')
"""Matches a reply of Motet's that is not degraded, or a translation of moses2's."""
_MAX_CONNECTIONS = 4000
_TIMEOUT_SECONDS = 60


class Reply(NamedTuple):
    sent: float
    """On the clock of `time.monotonic`."""
    seconds: float
    status: int
    """0 if the connection failed."""
    is_complete: bool


def requests(texts: Sequence[str], pair: str, strategy: str) -> Iterator[bytes]:
    source, target = pair.split("-")
    fields = {"source": source, "target": target, "strategy": strategy}
    bodies = (json.dumps({"q": text} | fields, ensure_ascii=False) for text in texts)
    return post_requests("/translate", "application/json", bodies)


def post_requests(path: str, media: str, bodies: Iterable[str]) -> Iterator[bytes]:
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {media}\r\nContent-Length: "
    return itertools.cycle(
        [f"{head}{len(body.encode())}\r\n\r\n{body}".encode() for body in bodies]
    )


class _Connection(asyncio.Protocol):
    """It has one request at a time. Streams and a task for each would double the client's CPU."""

    def __init__(self, client: "_Client") -> None:
        self._client = client
        self._sent: float | None = None
        self._received = bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, _error: Exception | None) -> None:
        if self._sent is not None:
            self._client.note(self._sent, 0, False)

    def send(self, message: bytes, sent: float) -> None:
        self._sent = sent
        self.transport.write(message)

    def data_received(self, data: bytes) -> None:
        self._received += data
        start = self._received.find(b"\r\n\r\n") + 4
        length = _LENGTH.search(self._received, 0, start)
        if self._sent and length and len(self._received) >= start + int(length[1]):
            status, sent, self._sent = int(self._received[9:12]), self._sent, None
            is_complete = status == 200 and bool(_IS_COMPLETE.search(self._received, start))
            self._received.clear()
            self._client.idle.append(self)
            self._client.note(sent, status, is_complete)


class _Client:
    def __init__(self, port: int, messages: Iterator[bytes]) -> None:
        self.replies: list[Reply] = []
        self.idle: list[_Connection] = []
        self.under_way = 0
        self.on_reply: Callable[[], None] = lambda: None
        self._port = port
        self._messages = messages
        self._connecting: set[asyncio.Task[None]] = set()

    def ask(self) -> None:
        self.under_way += 1
        while self.idle:
            if not (connection := self.idle.pop()).transport.is_closing():
                connection.send(next(self._messages), time.monotonic())
                return
        self._connecting.add(task := asyncio.create_task(self._connect(time.monotonic())))
        task.add_done_callback(self._connecting.discard)

    def note(self, sent: float, status: int, is_complete: bool) -> None:
        self.replies.append(Reply(sent, time.monotonic() - sent, status, is_complete))
        self.under_way -= 1
        self.on_reply()

    async def finish(self, seconds: float) -> None:
        async with asyncio.timeout(seconds):
            while self.under_way:
                await asyncio.sleep(0.01)
        for connection in self.idle:
            connection.transport.close()

    async def _connect(self, sent: float) -> None:
        loop, connection = asyncio.get_running_loop(), _Connection(self)
        try:
            await loop.create_connection(lambda: connection, "127.0.0.1", self._port)
        except OSError:
            self.note(sent, 0, False)
        else:
            connection.send(next(self._messages), sent)


def closed_loop(
    port: int, messages: Iterator[bytes], connections: int, seconds: float, count: float = math.inf
) -> list[Reply]:
    """Each connection sends its next request as soon as it has a reply."""
    client, end = _Client(port, messages), time.monotonic() + seconds

    def ask_if_due() -> None:
        if time.monotonic() < end and len(client.replies) < count:
            client.ask()

    async def run() -> None:
        client.on_reply = ask_if_due
        for _ in range(connections):
            client.ask()
        await client.finish(seconds + _TIMEOUT_SECONDS)

    uvloop.run(run())
    return client.replies


def open_loop(
    port: int,
    messages: Iterator[bytes],
    rate: float,
    seconds: float,
    is_done: Callable[[], bool] = lambda: False,
) -> list[Reply]:
    """Requests leave at a steady rate, whatever becomes of the earlier ones."""
    client = _Client(port, messages)

    async def run() -> None:
        start, due = time.monotonic(), 0
        while (elapsed := time.monotonic() - start) < seconds and not is_done():
            while due < elapsed * rate and client.under_way < _MAX_CONNECTIONS:
                due += 1
                client.ask()
            await asyncio.sleep(0.005)
        await client.finish(_TIMEOUT_SECONDS)

    uvloop.run(run())
    return client.replies


def complete_per_second(replies: Sequence[Reply]) -> float:
    span = max(reply.sent + reply.seconds for reply in replies) - min(each.sent for each in replies)
    return sum(reply.is_complete for reply in replies) / span
