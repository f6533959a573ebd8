"""Bounded load on 127.0.0.1. It speaks HTTP itself, since it shares the cores with the server."""

import asyncio
import itertools
import json
import math
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import uvloop

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
_IS_COMPLETE = re.compile(rb'"degraded":\[\]|<name>text</name>')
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


class _Client:
    def __init__(self, port: int, messages: Iterator[bytes]) -> None:
        self.replies: list[Reply] = []
        self._port = port
        self._messages = messages
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def ask(self) -> None:
        sent, status, body = time.monotonic(), 0, b""
        with suppress(OSError, asyncio.IncompleteReadError):
            if not self._idle:
                connection = await asyncio.open_connection("127.0.0.1", self._port)
            else:
                connection = self._idle.pop()
            reader, writer = connection
            writer.write(next(self._messages))
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(_LENGTH.findall(head)[0]))
            status = int(head[9:12])
            self._idle.append(connection)
        self.replies.append(
            Reply(sent, time.monotonic() - sent, status, bool(_IS_COMPLETE.search(body)))
        )

    def close(self) -> None:
        for _, writer in self._idle:
            writer.close()


def closed_loop(
    port: int, messages: Iterator[bytes], connections: int, seconds: float, count: float = math.inf
) -> list[Reply]:
    """Each connection sends its next request as soon as it has a reply."""
    client, end = _Client(port, messages), time.monotonic() + seconds

    async def repeat() -> None:
        while time.monotonic() < end and len(client.replies) < count:
            await client.ask()

    async def run() -> None:
        async with asyncio.timeout(seconds + _TIMEOUT_SECONDS):
            await asyncio.gather(*(repeat() for _ in range(connections)))
        client.close()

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
        under_way: set[asyncio.Task[None]] = set()
        while (elapsed := time.monotonic() - start) < seconds and not is_done():
            while due < elapsed * rate and len(under_way) < _MAX_CONNECTIONS:
                due += 1
                task = asyncio.create_task(client.ask())
                under_way.add(task)
                task.add_done_callback(under_way.discard)
            await asyncio.sleep(0.005)
        await asyncio.wait_for(asyncio.gather(*under_way), _TIMEOUT_SECONDS)
        client.close()

    uvloop.run(run())
    return client.replies


def complete_per_second(replies: Sequence[Reply]) -> float:
    span = max(reply.sent + reply.seconds for reply in replies) - min(each.sent for each in replies)
    return sum(reply.is_complete for reply in replies) / span
