import asyncio
import json
import logging
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from fastapi import Request

from motet_shared.serving.context import CURRENT
from motet_shared.serving.logs import JsonFormatter
from motet_shared.serving.middleware import RequestMiddleware, ServerSettings
from motet_shared.serving.web import new_app
from tests.requirements import require_module

pytestmark = pytest.mark.anyio


class Served:
    def __init__(self, is_public=True):
        self.entered, self.may_answer = asyncio.Event(), asyncio.Event()
        self.may_answer.set()
        app = new_app("test")

        @app.post("/work/{name}")
        async def work(request: Request, name: str):
            await request.body()
            self.entered.set()
            await self.may_answer.wait()
            if name != "fine":
                raise KeyError(name)
            context = CURRENT.get()
            return {"seconds": context.seconds_left, "ids": context.ids, "spans": context.spans}

        settings = ServerSettings(
            timeout=100, max_requests=1, log_level="info", is_public=is_public
        )
        self.middleware = RequestMiddleware(app, settings)
        transport = httpx.ASGITransport(self.middleware)
        self.client = httpx.AsyncClient(transport=transport, base_url="http://test")

    async def post(self, **settings):
        return await self.client.post("/work/fine", **settings)


async def test_a_full_server_refuses_work_but_not_its_operators():
    served = Served()
    served.may_answer.clear()
    first = asyncio.create_task(served.post())
    await served.entered.wait()
    refused = await served.post()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
    assert "try again" in refused.json()["error"]
    assert (await served.client.get("/readyz")).status_code == 200
    served.may_answer.set()
    assert (await first).status_code == (await served.post()).status_code == 200


async def test_a_slow_sender_holds_no_place():
    served, finish = Served(), asyncio.Event()

    async def trickle():
        yield b"a"
        await finish.wait()

    slow = asyncio.create_task(served.post(content=trickle()))
    await asyncio.sleep(0.01)
    assert (await served.post()).status_code == 200
    finish.set()
    assert (await slow).status_code == 200


async def test_the_deadline_grows_with_the_request_and_only_a_gateway_can_set_it():
    async def seconds(served, **settings):
        return pytest.approx((await served.post(**settings)).json()["seconds"], abs=5)

    assert await seconds(Served(), headers={"motet-timeout": "500"}) == 100
    assert await seconds(Served(), content=b"a" * 4000) == 300
    assert await seconds(Served(is_public=False), headers={"motet-timeout": "500"}) == 500


async def test_a_client_may_name_its_request_but_not_in_free_text():
    for sent, is_kept in (("my-id_1", True), ("some words", False), ("a" * 65, False)):
        reply = await Served().post(headers={"X-Request-ID": sent})
        assert reply.json()["ids"] == [reply.headers["X-Request-ID"]]
        assert (reply.headers["X-Request-ID"] == sent) == is_kept


async def test_a_crash_is_logged_with_its_request_and_without_its_text(caplog, monkeypatch):
    monkeypatch.setattr(caplog.handler, "formatter", JsonFormatter("test"))
    reply = await Served().client.post("/work/Swordfish?api_key=Swordfish")
    logging.getLogger("library").warning("bad header %s", "Swordfish")
    answered, crash, library = map(json.loads, caplog.text.splitlines())
    assert (answered["route"], answered["status"], reply.status_code) == ("/work/{name}", 500, 500)
    assert (crash["error"], crash["request_id"]) == ("KeyError", reply.headers["X-Request-ID"])
    assert crash["traceback"][-1].endswith("in work")
    assert library["message"].startswith("bad header")
    assert "Swordfish" not in caplog.text


async def test_a_batch_is_exported_under_the_trace_of_each_of_its_requests(monkeypatch):
    require_module("opentelemetry.sdk")
    exported = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            exported.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response_only(200)
            self.end_headers()

    lifespan = asyncio.Queue()
    for event in ("startup", "shutdown"):
        lifespan.put_nowait({"type": f"lifespan.{event}"})

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.handle_request, daemon=True).start()
        address = f"http://127.0.0.1:{collector.server_port}"
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", address)
        served, traces = Served(is_public=False), ["ab" * 16, "cd" * 16]
        parents = ",".join(f"00-{trace}-{'12' * 8}-01" for trace in traces)
        reply = await served.post(params={"q": "Swordfish"}, headers={"traceparent": parents})
        await served.middleware({"type": "lifespan"}, lifespan.get, asyncio.Queue().put)
    assert [span.split("-")[1] for span in reply.json()["spans"]] == traces
    assert all(bytes.fromhex(trace) in exported[0] for trace in traces)
    assert b"/work/{name}" in exported[0]
    assert b"Swordfish" not in exported[0]
