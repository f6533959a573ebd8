"""How a request comes in: its parameters, in whichever form they were sent, and its key."""

from codecs import BOM_UTF8
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from fastapi import Request, Response
from starlette.formparsers import MultiPartException, MultiPartParser

from motet_shared.errors import InputError

MAX_BODY_BYTES = 1 << 20
_MAX_FORM_FIELDS = 2_000

# A form has only text, so these hold JSON.
_STRUCTURED = ("glossary", "recognized")
_KEY_FIELDS = ("api_key", "auth_key")
_KEY_SCHEMES = ("bearer", "deepl-auth-key")

Parameters = TypeVar("Parameters")


class RequestParser:
    def __init__(self, admit: Callable[[str | None], Awaitable[object]]) -> None:
        """`admit` takes the key that was sent, and raises to turn the request away."""
        self._admit = admit

    async def enter(
        self, request: Request, kind: type[Parameters]
    ) -> tuple[Parameters, str | None]:
        """A request's parameters, and the API key that it carried."""
        fields, typed = await _fields(request)
        key = _key(request, fields)
        await self._admit(key)
        return _convert(fields, kind, typed), key


async def read_parameters(request: Request, kind: type[Parameters]) -> Parameters:
    """For a route that needs no API key."""
    fields, typed = await _fields(request)
    return _convert(fields, kind, typed)


def json_reply(reply: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(reply), status, media_type="application/json")


def _convert(fields: dict[str, Any], kind: type[Parameters], typed: bool) -> Parameters:
    try:
        return msgspec.convert(fields, kind, strict=typed)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}: /docs describes each field") from None


def _key(request: Request, fields: dict[str, Any]) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    sent = [token.strip()] if scheme.lower() in _KEY_SCHEMES else map(fields.get, _KEY_FIELDS)
    return next((key for key in sent if key and isinstance(key, str)), None)


async def _fields(request: Request) -> tuple[dict[str, Any], bool]:
    """The query string's fields and the body's, and whether all have their types, as in JSON."""
    body = await _read_body(request)
    media = request.headers.get("content-type", "").lower()
    try:
        query = _form(request.scope["query_string"])
        # `curl -d` calls JSON a form.
        if body and (body.lstrip().startswith(b"{") or "form" not in media):
            return query | msgspec.json.decode(body, type=dict[str, Any]), not query
        form = await _multipart(request, body) if "multipart" in media else _form(body)
        return query | form, False
    except (ValueError, RecursionError, MultiPartException) as error:
        raise InputError(
            f"the request cannot be read ({error}): send a JSON object or a form, in UTF-8"
        ) from None


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise InputError("the body is over 1 MiB: split it between requests")
    return bytes(body).removeprefix(BOM_UTF8)


def _form(encoded: bytes) -> dict[str, Any]:
    if not encoded:
        return {}
    return _gathered(
        parse_qsl(
            encoded.decode(),
            keep_blank_values=True,
            errors="strict",
            max_num_fields=_MAX_FORM_FIELDS,
        )
    )


async def _multipart(request: Request, body: bytes) -> dict[str, Any]:
    async def chunks() -> AsyncGenerator[bytes, None]:
        yield body

    body.decode()  # the parser would take anything else for Latin-1
    parser = MultiPartParser(request.headers, chunks(), max_files=0, max_fields=_MAX_FORM_FIELDS)
    return _gathered((name, str(value)) for name, value in (await parser.parse()).multi_items())


def _gathered(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """A repeated field is a list. An empty one is absent, unless it is the text."""
    values: dict[str, list[Any]] = {}
    for name, value in pairs:
        if name in _STRUCTURED and value.startswith(("{", "[")):
            values.setdefault(name, []).append(msgspec.json.decode(value))
        elif value or name in ("q", "text"):
            values.setdefault(name, []).append(value)
    return {name: each[0] if len(each) == 1 else each for name, each in values.items()}
