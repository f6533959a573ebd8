"""LibreTranslate's routes, with Motet's additions."""

import asyncio
from typing import TypeVar

from fastapi import APIRouter, Request, Response

from motet_gateway.api.openapi import documented
from motet_gateway.api.parameters import RequestParser, json_reply
from motet_gateway.api.schemas import (
    DetectRequest,
    LanguageEntry,
    ModelEntry,
    TranslateReply,
    TranslateRequest,
    listed,
)
from motet_gateway.store.glossaries import Glossaries
from motet_gateway.translation.options import (
    AUTO,
    DetectedLanguage,
    TranslationOptions,
    TranslationResult,
)
from motet_gateway.translation.routing import Directions, spellings
from motet_gateway.translation.service import TranslationService
from motet_gateway.translation.strategies import strategy_names
from motet_shared.cards import ModelCard
from motet_shared.languages import parse_pair

Value = TypeVar("Value")

_UNDETECTED = "en"
"""What LibreTranslate, too, says of a text without words."""

_EXAMPLES = {
    "One text": {"q": "你好，我想订一个房间。", "source": "zh", "target": "en"},
    "A list, with alternatives": {
        "q": ["Where is the station?", "Thank you."],
        "source": "auto",
        "target": "zh",
        "alternatives": 2,
        "strategy": "fast",
    },
    "HTML, with a glossary": {
        "q": "<p>我想去<b>故宫</b>。</p>",
        "source": "zh",
        "target": "en",
        "format": "html",
        "glossary": {"故宫": "the Palace Museum"},
    },
    "Speech, explained": {
        "recognized": [{"text": "uh where is the station", "scores": {"acoustic": -4.2}}],
        "source": "en",
        "target": "zh",
        "explain": True,
    },
}


def libre_routes(
    parser: RequestParser, service: TranslationService, glossaries: Glossaries
) -> APIRouter:
    router = APIRouter(tags=["translation"])

    @router.post("/translate", **documented(TranslateReply, TranslateRequest, _EXAMPLES))
    async def translate(request: Request) -> Response:
        """Translates a text, or a list. The fields can also come as a form or a query string."""
        asked, key = await parser.enter(request, TranslateRequest)
        glossary = asked.glossary or {}
        order = TranslationOptions(
            asked.source,
            asked.target,
            asked.strategy,
            html=asked.format == "html",
            glossary=await glossaries.named(key, glossary)
            if isinstance(glossary, str)
            else glossary,
            speech=asked.speech or bool(asked.recognized),
            alternatives=asked.alternatives or 0,
            explain=bool(asked.explain),
            drop_unknown=bool(asked.drop_unknown),
            user=asked.user,
        )
        return json_reply(_reply(asked, await service.translate(asked.inputs, order)))

    @router.post(
        "/detect", **documented(list[DetectedLanguage], DetectRequest, {"One": {"q": "茶"}})
    )
    async def detect(request: Request) -> Response:
        """Which of the served languages each text is in."""
        asked, _ = await parser.enter(request, DetectRequest)
        directions = await service.directions()
        return json_reply(await asyncio.to_thread(directions.detect, listed(asked.q), _UNDETECTED))

    @router.get("/languages", **documented(list[LanguageEntry], errors=()))
    async def languages(_request: Request) -> Response:
        """The languages that the models translate between."""
        return json_reply(_languages(await service.directions()))

    @router.get("/models", **documented(list[ModelEntry], errors=()))
    async def models(_request: Request) -> Response:
        """The models, and the strategies of each."""
        return json_reply(list(map(_model, (await service.directions()).cards)))

    return router


def _reply(request: TranslateRequest, delivery: TranslationResult) -> TranslateReply:
    def shaped(values: list[Value]) -> Value | list[Value]:
        return values if isinstance(request.q, list) else values[0]

    items, is_auto = delivery.translations, request.source.lower() == AUTO
    return TranslateReply(
        translated_text=shaped([each.text for each in items]),
        id=shaped([each.id for each in items]),
        strategy=delivery.strategy,
        model=" ".join(delivery.models) or None,
        degraded=delivery.degraded,
        alternatives=(
            [*shaped([list(each.alternatives) for each in items])] if request.alternatives else None
        ),
        detected_language=shaped([each.detected for each in items]) if is_auto else None,
        experiment=delivery.experiment,
        explain=shaped([each.explanation for each in items]) if request.explain else None,
    )


def _languages(directions: Directions) -> list[LanguageEntry]:
    entries = []
    for source in directions.languages:
        pivots = {
            code: pivot
            for target, pivot in directions.targets(source).items()
            for code in spellings(target)
        }
        via = {code: pivot for code, pivot in pivots.items() if pivot}
        entries += [
            LanguageEntry(code, name, list(pivots), via) for code, name in spellings(source).items()
        ]
    return entries


def _model(card: ModelCard) -> ModelEntry:
    return ModelEntry(
        *parse_pair(card.pair), card.version, tuple(card.systems), strategy_names(card)
    )
