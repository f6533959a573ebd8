"""Requests that offer an upgrade, however their bytes arrive."""

import asyncio
from unittest.mock import Mock

import pytest
import uvicorn
from uvicorn.server import ServerState

from motet_shared.serving.protocol import HttpProtocol

pytestmark = pytest.mark.anyio

HEAD = b"POST /a?b=c HTTP/1.1\r\nHost: x\r\nConnection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\n"
SIZED = HEAD + b"Content-Length: 5\r\n\r\nhello"
CHUNKED = HEAD + b"Transfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n"


async def exchange(pieces):
    """The query string and body of each request that reached the app, and the bytes sent back."""
    seen, state, transport = [], ServerState(), Mock()

    async def app(scope, receive, send):
        seen.append((scope["query_string"], (await receive())["body"]))
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    transport.get_extra_info.return_value, transport.is_closing.return_value = None, False
    protocol = HttpProtocol(uvicorn.Config(app, log_config=None, ws="none"), state, {})
    protocol.connection_made(transport)
    for piece in pieces:
        protocol.data_received(piece)
    while state.tasks:
        await asyncio.wait(state.tasks)
    return seen, b"".join(call.args[0] for call in transport.write.call_args_list)


@pytest.mark.parametrize("size", [1, 7, 1000])
async def test_each_body_arrives_once(size):
    data = SIZED + CHUNKED + HEAD + b"\r\n" + SIZED
    seen, sent = await exchange(data[at : at + size] for at in range(0, len(data), size))
    assert seen == [(b"b=c", body) for body in (b"hello", b"hello", b"", b"hello")]
    assert sent.count(b"HTTP/1.1 204") == 4


@pytest.mark.parametrize("data", [b"CONNECT x:1 HTTP/1.1\r\n\r\n", b"nonsense\r\n\r\n"])
async def test_what_cannot_be_served_is_400(data):
    seen, sent = await exchange([data])
    assert (seen, sent[:12]) == ([], b"HTTP/1.1 400")
