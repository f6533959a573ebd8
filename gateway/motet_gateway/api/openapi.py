"""How routes appear in /docs. They read their own parameters, so FastAPI cannot tell."""

from collections.abc import Mapping
from typing import Any

import msgspec

from motet_gateway.api.schemas import ErrorReply

_ERRORS = {
    400: "Invalid input",
    401: "The route needs a key",
    403: "The key does not open this route",
    404: "There is no such thing",
    409: "It clashes with something that exists",
    429: "Over the key's rate limit",
    503: "A service is away or overloaded",
}
DOOR_ERRORS = (400, 403, 429, 503)
"""What any route behind the door can answer."""


def documented(
    reply: object,
    request: object = None,
    examples: Mapping[str, object] | None = None,
    errors: tuple[int, ...] = DOOR_ERRORS,
    status: int = 200,
    query: object = None,
) -> dict[str, Any]:
    """Arguments for a route's decorator, from the msgspec types of its reply and its request."""
    responses: dict[int | str, Any] = {status: {"content": _json(reply)} if reply else {}}
    for code in errors:
        responses[code] = {"description": _ERRORS[code], "content": _json(ErrorReply)}
    # This also keeps FastAPI from listing a 422, which no route gives.
    responses["default"] = {"description": "Any other error", "content": _json(ErrorReply)}
    extra: dict[str, Any] = {}
    if request:
        content = _json(request)
        content["application/json"]["examples"] = {
            name: {"value": value} for name, value in (examples or {}).items()
        }
        extra["requestBody"] = {"required": True, "content": content}
    if query:
        fields = _schema(query)["properties"].items()
        extra["parameters"] = [{"in": "query", "name": name, "schema": of} for name, of in fields]
    return {"status_code": status, "responses": responses, "openapi_extra": extra}


def _json(kind: object) -> dict[str, Any]:
    return {"application/json": {"schema": _schema(kind)}}


def _schema(kind: object) -> Any:
    [schema], components = msgspec.json.schema_components([kind], ref_template="{name}")

    def inlined(part: Any) -> Any:
        if isinstance(part, list):
            return [inlined(each) for each in part]
        if not isinstance(part, dict):
            return part
        whole = components.get(part.get("$ref", ""), {}) | part
        return {name: inlined(value) for name, value in whole.items() if name != "$ref"}

    return inlined(schema)
