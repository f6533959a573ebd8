"""How the routes appear in /docs. They parse their own bodies, so FastAPI cannot tell."""

from typing import Any

import msgspec

from motet_gateway.schema import ErrorReply, LanguageEntry, TranslateReply, TranslateRequest


def _json(kind: type, examples: dict[str, Any], many: bool = False) -> dict[str, Any]:
    _, components = msgspec.json.schema_components([kind])
    schema = components[kind.__name__]
    return {
        "application/json": {
            "schema": {"type": "array", "items": schema} if many else schema,
            "examples": {name: {"value": value} for name, value in examples.items()},
        }
    }


def _error(description: str, example: str) -> dict[str, Any]:
    return {"description": description, "content": _json(ErrorReply, {"Error": {"error": example}})}


_REQUESTS = {
    "One text": {"q": "你好，我想订一个房间。", "source": "zh", "target": "en"},
    "A list, with alternatives": {
        "q": ["Where is the station?", "Thank you."],
        "source": "en",
        "target": "zh",
        "alternatives": 2,
        "strategy": "fast",
    },
}
_REPLY = {
    "translatedText": "Hello, I want to book a room.",
    "id": "6f1c0d5be8a34c7d9a52e07b41f3c688",
    "strategy": "best",
    "model": "zh-en@3fa91c07be52",
    "degraded": [],
}
_LANGUAGES = [
    {"code": "en", "name": "English", "targets": ["zh"]},
    {"code": "zh", "name": "Chinese", "targets": ["en"]},
]

TRANSLATE_DOCS: dict[str, Any] = {
    "openapi_extra": {
        "requestBody": {"required": True, "content": _json(TranslateRequest, _REQUESTS)}
    },
    "responses": {
        200: {"content": _json(TranslateReply, {"One text": _REPLY})},
        400: _error("Invalid input", "`q` has over 1,000 items: split it between requests"),
        503: _error("Too few services", "no decoder for zh-en answered: try again shortly"),
    },
}

LANGUAGES_DOCS: dict[str, Any] = {
    "responses": {200: {"content": _json(LanguageEntry, {"Both ways": _LANGUAGES}, many=True)}}
}
