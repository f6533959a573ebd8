"""Reads a request's parameters from JSON, a form or the query string, and validates them."""

from codecs import BOM_UTF8
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Annotated, Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl

import msgspec
from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import BeforeValidator, GetPydanticSchema, TypeAdapter, ValidationError
from starlette.exceptions import HTTPException

from motet_shared.errors import InputError, MotetError

MAX_BODY_BYTES = 1 << 20
_MAX_FORM_FIELDS = 2_000

# A form has only text, so in one these fields hold JSON, and those can be `null`.
_JSON_FIELDS = ("glossary", "lattice", "recognized")
_NULLABLE_FIELDS = ("alternatives", "drop_unknown", "explain", "rating", "speech")

Model = TypeVar("Model")
Handler = Callable[[Request], Coroutine[Any, Any, Response]]

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Parameters(NamedTuple):
    """The fields of a request's query string and body, before validation."""

    fields: dict[str, Any]
    strict: bool
    """True if all came as JSON. A text can still stand for a number or a boolean."""

    def validate(self, model: type[Model]) -> Model:
        try:
            content = msgspec.json.encode(self.fields)
            valid: Model = _adapter(model).validate_json(content, strict=self.strict)
        except RecursionError:
            raise InputError("the request is nested too deeply: send only its fields") from None
        except ValidationError as error:
            errors = error.errors(include_url=False)
            if self.strict and all(isinstance(each["input"], str) for each in errors):
                return self._replace(strict=False).validate(model)
            raise _invalid_input(errors, self.fields) from None
        return valid


class ApiRequest(Request):
    """A request whose parameters, however they were sent, are its JSON body to FastAPI."""

    def __init__(self, original: Request) -> None:
        headers = [(b"content-type", b"application/json"), *original.scope["headers"]]
        super().__init__({**original.scope, "headers": headers})
        self._original = original
        self._outcome: Parameters | MotetError | None = None

    async def body(self) -> bytes:
        return b"{}"  # FastAPI calls `json` only if there is a body

    async def json(self) -> Parameters | MotetError:
        """An error is returned, to be raised once the dependencies have checked the key."""
        if self._outcome is None:
            try:
                self._outcome = await read_parameters(self._original)
            except MotetError as error:
                self._outcome = error
        return self._outcome

    async def parameters(self) -> Parameters:
        return _unless_failed(await self.json())


class ApiRoute(APIRoute):
    """A route whose endpoint and dependencies get an ApiRequest."""

    def get_route_handler(self) -> Handler:
        return partial(self.respond, super().get_route_handler())

    async def respond(self, handler: Handler, request: Request) -> Response:
        return await handler(ApiRequest(request))


def _unless_failed(outcome: Parameters | MotetError) -> Parameters:
    if isinstance(outcome, MotetError):
        raise outcome
    return outcome


def _body_schema(model: Any, handler: Any) -> Any:
    validator = BeforeValidator(lambda outcome: _unless_failed(outcome).validate(model))
    return handler.generate_schema(Annotated[model, validator])


Validated = Annotated[Model, GetPydanticSchema(_body_schema)]
"""The type of an ApiRoute's body parameter. It is strict for JSON, and lax for a form."""


def _invalid_input(errors: Sequence[Mapping[str, Any]], fields: object) -> InputError:
    """Describes pydantic's first error. It names the field, and never quotes its value."""
    # Each member of a union reports an error. The deepest is from the one that was meant.
    first = [error for error in errors[:10] if error["loc"][:1] == errors[0]["loc"][:1]]
    paths = [_path(error, fields) for error in first]
    path = max(paths, key=len)
    causes = [error["msg"] for error, each in zip(first, paths, strict=True) if each == path]
    cause = " or ".join(dict.fromkeys(causes)).replace(" or Input should be", " or")
    cause = cause.replace("Unexpected keyword argument", "Unknown field")  # in a dataclass
    return InputError(f"{cause}, at `${''.join(path)}`: /docs describes each field")


def _path(error: Mapping[str, Any], value: Any) -> list[str]:
    """The steps to the bad field, without the names that pydantic adds for a union's members."""
    path = []
    for step in error["loc"]:
        if isinstance(value, list) and isinstance(step, int):
            path.append(f"[{step}]")
        elif isinstance(value, dict) and step in value:
            path.append(f".{step[:30]}")
        else:
            continue
        value = value[step]
    return [*path, f".{error['loc'][-1]}"] if error["type"] == "missing" else path


async def read_parameters(request: Request) -> Parameters:
    body = await _read_body(request)
    content_type = request.headers.get("content-type", "")
    media = content_type.lower()
    try:
        query = _form(request.scope["query_string"])
        # `curl -d` sends JSON with the content type of a form.
        if body and (body.lstrip().startswith(b"{") or "form" not in media):
            return Parameters(query | msgspec.json.decode(body, type=dict[str, Any]), not query)
        form = await _multipart(content_type, body) if "multipart" in media else _form(body)
        return Parameters(query | form, strict=False)
    except (ValueError, RecursionError, HTTPException) as error:
        cause = error.detail if isinstance(error, HTTPException) else error
        raise InputError(
            f"the request cannot be read ({cause}): send a JSON object or a form, in UTF-8"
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
    pairs = parse_qsl(encoded.decode(), True, errors="strict", max_num_fields=_MAX_FORM_FIELDS)
    return form_fields(pairs)


async def _multipart(content_type: str, body: bytes) -> dict[str, Any]:
    async def receive() -> dict[str, Any]:
        return {"type": "http.request", "body": body}

    body.decode()  # Starlette would read anything but UTF-8 as Latin-1
    header = f"multipart/form-data;{content_type.partition(';')[2]}".encode("latin-1")
    # With an `app` in the scope, Starlette reports a bad form as an HTTPException.
    scope = {"type": "http", "app": None, "headers": [(b"content-type", header)]}
    form = await Request(scope, receive).form(max_files=0, max_fields=_MAX_FORM_FIELDS)
    return form_fields((name, str(value)) for name, value in form.multi_items())


def form_fields(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """A repeated field is a list. An empty one is absent, unless it is the text."""
    values: dict[str, list[Any]] = {}
    for name, value in pairs:
        if name in _JSON_FIELDS and value.startswith(("{", "[")):
            values.setdefault(name, []).append(msgspec.json.decode(value))
        elif name in _NULLABLE_FIELDS and value.lower() == "null":
            continue
        elif value or name in ("q", "text"):
            values.setdefault(name, []).append(value)
    return {name: each[0] if len(each) == 1 else each for name, each in values.items()}
