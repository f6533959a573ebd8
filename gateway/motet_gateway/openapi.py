"""How routes appear in /docs. They read their own parameters, so FastAPI cannot tell."""

from collections.abc import Mapping
from typing import Any

import msgspec

from motet_gateway.schema import ErrorReply

_ERRORS = {
    400: "Invalid input",
    401: "No admin key, or a wrong one",
    403: "The API key is missing or unknown",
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
) -> dict[str, Any]:
    """Arguments for a route's decorator, from the msgspec types of its reply and its request."""
    responses: dict[int, Any] = {status: {"content": _json(reply)} if reply else {}}
    for code in errors:
        responses[code] = {"description": _ERRORS[code], "content": _json(ErrorReply)}
    settings: dict[str, Any] = {"status_code": status, "responses": responses}
    if request:
        content = _json(request)
        content["application/json"]["examples"] = {
            name: {"value": value} for name, value in (examples or {}).items()
        }
        settings["openapi_extra"] = {"requestBody": {"required": True, "content": content}}
    return settings


def _json(kind: object) -> dict[str, Any]:
    [schema], components = msgspec.json.schema_components([kind], ref_template="{name}")

    def inlined(part: Any) -> Any:
        if isinstance(part, list):
            return [inlined(each) for each in part]
        if not isinstance(part, dict):
            return part
        whole = components.get(part.get("$ref", ""), {}) | part
        return {name: inlined(value) for name, value in whole.items() if name != "$ref"}

    return {"application/json": {"schema": inlined(schema)}}
