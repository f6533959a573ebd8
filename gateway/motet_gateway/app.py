"""The public API."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, nullcontext
from typing import TypeVar

import msgspec
from fastapi import FastAPI, Request, Response

from motet_gateway.openapi import LANGUAGES_DOCS, TRANSLATE_DOCS
from motet_gateway.pipeline import Cache, Pipeline
from motet_gateway.schema import (
    MAX_BODY_BYTES,
    LanguageEntry,
    TranslateReply,
    TranslateRequest,
    parse_request,
)
from motet_gateway.strategies import DEFAULT_STRATEGY, find_card, find_strategy
from motet_shared.errors import InputError
from motet_shared.languages import language, parse_pair
from motet_shared.serving.web import new_app
from motet_shared.stages import ModelId, Transport
from motet_shared.strategy import ModelCard

Value = TypeVar("Value")


def gateway_app(transport: Transport, cache: Cache | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        async with transport.connected(), aclosing(cache) if cache else nullcontext():
            yield

    app = new_app(
        "Motet",
        transport.check_ready,
        lifespan=lifespan,
        summary="Translation of spoken dialogue. The API is a superset of LibreTranslate's.",
    )
    pipeline = Pipeline(transport, cache)

    @app.post("/translate", tags=["translation"], **TRANSLATE_DOCS)
    async def translate(request: Request) -> Response:
        """Translates a text, or a list of texts."""
        return _json(await _translate(pipeline, parse_request(await _read_body(request))))

    @app.get("/languages", tags=["translation"], **LANGUAGES_DOCS)
    async def languages() -> Response:
        """The languages that the models translate between."""
        return _json(_languages(await transport.cards()))

    return app


async def _translate(pipeline: Pipeline, request: TranslateRequest) -> TranslateReply:
    card = find_card(await pipeline.transport.cards(), request.source, request.target)
    name = DEFAULT_STRATEGY if request.strategy is None else request.strategy
    finished, degraded = await pipeline.translate(
        card, find_strategy(card, name), request.texts, request.alternatives or 0
    )

    def shaped(values: list[Value]) -> Value | list[Value]:
        return values[0] if isinstance(request.q, str) else values

    others = shaped([list(each.alternatives) for each in finished])
    return TranslateReply(
        translated_text=shaped([each.text for each in finished]),
        alternatives=[*others] if request.alternatives else None,
        id=shaped([secrets.token_hex(16) for _ in finished]),
        strategy=name,
        model=str(ModelId.of(card)),
        degraded=degraded,
    )


def _languages(cards: Sequence[ModelCard]) -> list[LanguageEntry]:
    pairs = sorted(parse_pair(card.pair) for card in cards)
    return [
        LanguageEntry(code, language(code).name, [to for source, to in pairs if source == code])
        for code in sorted({code for pair in pairs for code in pair})
    ]


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise InputError("the body is over 1 MiB: split it between requests")
    return bytes(body)


def _json(reply: object) -> Response:
    return Response(msgspec.json.encode(reply), media_type="application/json")
