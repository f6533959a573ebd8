"""A stand-in for an outside engine, on loopback. It speaks all three APIs."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

LISTINGS = {
    "/languages": [{"code": "zh-Hans", "targets": ["en"]}, {"code": "en", "targets": []}],
    "/v2/languages": [{"language": "ZH", "name": "Chinese"}],
    "/v1/models": {"data": [{"id": "small"}]},
}


class Reply(NamedTuple):
    status: int
    body: object = ""
    headers: tuple[tuple[str, str], ...] = ()


class Request(NamedTuple):
    path: str
    authorization: str | None
    body: dict
    size: int

    @property
    def texts(self):
        if "messages" in self.body:
            return [json.loads(self.body["messages"][-1]["content"].partition(": ")[2])]
        return self.body.get("q") or self.body["text"]


class MockEngine(ThreadingHTTPServer):
    """`translate` words its answers. `intercept` may give a Reply in place of one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.listings = dict(LISTINGS)
        self.requests = []
        self.translate = str.upper
        self.intercept = lambda request: None

    @property
    def texts(self):
        return [text for request in self.requests for text in request.texts]

    def first_replies(self, *replies):
        remaining = iter(replies)
        self.intercept = lambda request: next(remaining, None)

    def answer(self, request):
        self.requests.append(request)
        if reply := self.intercept(request):
            return reply
        texts = [*map(self.translate, request.texts)]
        bodies = {
            "/translate": {"translatedText": texts},
            "/v2/translate": {"translations": [{"text": text} for text in texts]},
            "/v1/chat/completions": completion(texts[0]),
        }
        return Reply(200, bodies[request.path])


def completion(content, finish_reason="stop"):
    return {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        listing = self.server.listings.get(self.path, Reply(404))
        self._send(listing if isinstance(listing, Reply) else Reply(200, listing))

    def do_POST(self):
        content = self.rfile.read(int(self.headers["Content-Length"]))
        request = Request(
            self.path, self.headers["Authorization"], json.loads(content), len(content)
        )
        self._send(self.server.answer(request))

    def _send(self, reply):
        with suppress(ConnectionError):  # the client may have given up
            self.send_response(reply.status)
            for header in reply.headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(json.dumps(reply.body).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def mock_engine():
    with MockEngine() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
