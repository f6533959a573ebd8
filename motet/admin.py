"""For the operator's commands: calls to a gateway or its store, and table formatting."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from datetime import datetime
from typing import TypeVar

import httpx
import msgspec
from pydantic import TypeAdapter, ValidationError

from motet_gateway.store import Store, open_store
from motet_shared.errors import InputError, UnavailableError

Result = TypeVar("Result")


def with_store(address: str | None, work: Callable[[Store], Awaitable[Result]]) -> Result:
    async def run() -> Result:
        async with aclosing(open_store(address)) as store:
            return await work(store)

    return asyncio.run(run())


def call_gateway(method: str, url: str, reply: type[Result], body: object = None) -> Result:
    """Calls an admin route, with the key in MOTET_ADMIN_KEY."""
    key = os.environ.get("MOTET_ADMIN_KEY", "").strip()
    if not key or not key.isprintable():
        raise InputError("this needs the gateway's admin key: set MOTET_ADMIN_KEY")
    try:
        response = httpx.request(
            method,
            url,
            content=None if body is None else msgspec.json.encode(body),
            headers={b"Authorization": f"Bearer {key}".encode()},
            timeout=120,
            trust_env=False,  # a proxy has no business with the admin key
        )
        if response.is_success:
            return TypeAdapter(reply).validate_json(response.content)
        message = msgspec.json.decode(response.content, type=dict[str, str]).get("error")
    except (httpx.HTTPError, httpx.InvalidURL, msgspec.DecodeError, ValidationError) as error:
        raise UnavailableError(
            f"no gateway answered ({type(error).__name__}): start one, or give its --url"
        ) from None
    kind = InputError if response.is_client_error else UnavailableError
    raise kind(message or f"the server answered {response.status_code}: check --url")


def format_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))


def format_time(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"
