"""Clients that hang up, stall or find the server full, over real sockets."""

import asyncio
import threading

import pytest
import uvicorn
from fastapi import Request, Response

from motet_shared.cancellation import WorkCancelled, stop_if_cancelled
from motet_shared.serving import bodies
from motet_shared.serving.context import CURRENT
from motet_shared.serving.middleware import RequestMiddleware, ServerSettings
from motet_shared.serving.protocol import HttpProtocol
from motet_shared.serving.server import bind
from motet_shared.serving.threads import in_thread
from motet_shared.serving.web import new_app

pytestmark = pytest.mark.anyio

CONFIG = {"http": HttpProtocol, "log_config": None, "ws": "none", "interface": "asgi3"}


class Served:
    def __init__(self, is_public):
        self.working, self.stopped = threading.Event(), threading.Event()
        self.may_finish, self.finished = threading.Event(), threading.Event()
        self.reached, self.writers = 0, []
        app = new_app("test")

        @app.post("/translate")
        @app.post("/glossaries")
        async def work(request: Request):
            await request.body()
            await in_thread(self.work)

        @app.post("/v2/echo")
        async def echo(request: Request):
            return [len(await request.body()), CURRENT.get().size_class.name]

        @app.get("/large")
        async def large():
            return Response(bytes(30 << 20))

        settings = ServerSettings(timeout=60, max_requests=1, log_level="info", is_public=is_public)
        self.middleware, listener = RequestMiddleware(app, settings), bind("127.0.0.1", 0)
        self.port = listener.getsockname()[1]
        self.server = uvicorn.Server(uvicorn.Config(self.counted, **CONFIG))
        self.serving = asyncio.create_task(self.server.serve([listener]))

    async def counted(self, scope, receive, send):
        self.reached += scope["type"] == "http"
        await self.middleware(scope, receive, send)

    def work(self):
        self.working.set()
        try:
            while not self.may_finish.wait(0.002):
                stop_if_cancelled()
        except WorkCancelled:
            self.stopped.set()
        else:
            self.finished.set()

    async def connect(self, data=b""):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(data)
        self.writers.append(writer)
        return reader, writer

    async def ask(self, data):
        reader, _ = await self.connect(data)
        return await reply(reader)


@pytest.fixture
async def served(request):
    served = Served(is_public=getattr(request, "param", True))
    await until(lambda: served.server.started)
    yield served
    served.may_finish.set()
    for writer in served.writers:
        writer.transport.abort()
    served.server.should_exit = True
    await served.serving


def post(path, size, sent=None, headers=""):
    head = f"POST {path} HTTP/1.1\r\nContent-Length: {size}\r\n{headers}\r\n"
    return head.encode() + b"a" * (size if sent is None else sent)


async def reply(reader):
    async with asyncio.timeout(30):
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        length = head.partition("content-length: ")[2].partition("\r")[0]
        return int(head[9:12]), (await reader.readexactly(int(length))).decode()


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


@pytest.mark.parametrize(
    ("served", "path", "size"),
    [(True, "/translate", 10), (True, "/translate", 5 << 20), (False, "/glossaries", 10)],
    indirect=["served"],
)
async def test_a_hang_up_stops_the_work_and_frees_its_place(served, path, size):
    _, writer = await served.connect(post(path, size))
    await until(served.working.is_set)
    writer.close()
    await until(served.stopped.is_set)
    assert (await served.ask(post("/v2/echo", 100_000)))[0] == 200


async def test_a_route_that_stores_something_outlives_its_client(served):
    _, writer = await served.connect(post("/glossaries", 10))
    await until(served.working.is_set)
    writer.close()
    await asyncio.sleep(0.15)
    served.may_finish.set()
    await until(served.finished.is_set)
    assert not served.stopped.is_set()


async def test_a_body_that_stalls_gets_408_and_holds_nothing(served, monkeypatch):
    monkeypatch.setattr(bodies, "READ_SECONDS", 0.2)
    free = served.middleware.arriving.free
    reader, _ = await served.connect(post("/v2/echo", 1 << 20, sent=500_000))
    status, body = await reply(reader)
    assert (status, "stopped arriving" in body, await reader.read()) == (408, True, b"")
    assert served.middleware.arriving.free == free


async def test_a_trickle_does_not_keep_a_body_alive(served, monkeypatch):
    monkeypatch.setattr(bodies, "READ_SECONDS", 0.2)
    reader, writer = await served.connect(post("/v2/echo", 1 << 20, sent=500_000))
    answer = asyncio.create_task(reply(reader))
    while not (await asyncio.wait([answer], timeout=0.02))[0]:
        writer.write(b"a")
    assert answer.result()[0] == 408


async def test_unfinished_bodies_share_a_budget_that_short_ones_ignore(served):
    served.middleware.arriving.free = 100_000
    await served.connect(post("/v2/echo", 1 << 20, sent=100_000))
    await until(lambda: served.middleware.arriving.free == 0)
    assert (await served.ask(post("/v2/echo", 1 << 20, sent=100_000)))[0] == 503
    assert (await served.ask(post("/v2/echo", 100)))[0] == 200


@pytest.mark.parametrize(
    "sent", [b"", b"POST /v2/echo HTTP/1.1\r\nA: b", b"GET /large HTTP/1.1\r\n\r\n"]
)
async def test_a_silent_or_unreading_client_loses_its_connection(served, sent):
    served.server.config.timeout_keep_alive = 0.1
    await served.connect(sent)
    await served.ask(b"GET /healthz HTTP/1.1\r\n\r\n")  # by now the first has been accepted
    await until(lambda: not served.server.server_state.connections)


async def test_endless_headers_are_refused(served):
    await served.connect(b"GET /healthz HTTP/1.1\r\nA: " + b"a" * (3 << 20))
    await served.ask(b"GET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n")
    await until(lambda: not served.server.server_state.connections)
    assert served.reached == 1


async def test_a_full_server_refuses_before_the_app_and_keeps_the_connection(served):
    busy, _ = await served.connect(post("/translate", 10))
    await until(served.working.is_set)
    reader, writer = await served.connect(post("/v2/echo", 200_000) + post("/translate", 10))
    (first, deepl), (second, own) = await reply(reader), await reply(reader)
    assert (first, second, served.reached) == (503, 503, 1)
    assert ('"message"' in deepl, '"message"' in own, "try again" in own) == (True, False, True)
    assert (await served.ask(post("/translate", 10, 0, "Expect: 100-continue\r\n")))[0] == 503
    assert (await served.ask(b"GET /readyz HTTP/1.1\r\n\r\n"))[0] == 200
    served.may_finish.set()
    assert (await reply(busy))[0] == 200
    writer.write(post("/v2/echo", 3))
    assert await reply(reader) == (200, '[3,"SHORT"]')


@pytest.mark.parametrize(
    ("served", "size", "expected"),
    [(True, 10, "SHORT"), (True, 20_000, "LARGE"), (False, 20_000, "MEDIUM")],
    indirect=["served"],
)
async def test_only_a_gateway_can_name_a_size_class(served, size, expected):
    assert (
        expected in (await served.ask(post("/v2/echo", size, None, "motet-size-class: 1\r\n")))[1]
    )


async def test_a_connection_that_was_made_just_before_a_stop_is_answered(served):
    reader, writer = await served.connect()
    await until(lambda: served.server.server_state.connections)
    [connection] = served.server.server_state.connections
    connection.shutdown()
    writer.write(post("/v2/echo", 10))
    assert (await reply(reader))[0] == 200
    assert await reader.read() == b""
