"""POST /detect, GET /languages and GET /models."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Security
from pydantic import BaseModel, Field

from motet_gateway.api.auth import require_api_key
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import ApiKey, Omittable, Texts, api_router, text_list, with_examples
from motet_gateway.translation.options import DetectedLanguage
from motet_gateway.translation.routing import Directions, spellings
from motet_gateway.translation.service import TranslationService
from motet_gateway.translation.strategies import strategy_names
from motet_shared.cards import ModelCard
from motet_shared.languages import parse_pair
from motet_shared.serving.threads import in_thread

_UNDETECTED = "en"
"""The language reported for a text without words, as in LibreTranslate."""


class DetectRequest(BaseModel):
    q: Texts
    api_key: ApiKey = None


class LanguageEntry(BaseModel):
    """A language, and those into which it can be translated."""

    code: str
    name: str
    targets: list[str]
    via: Omittable[dict[str, str]] = Field(None, description="Each target's pivot, if it has one.")


class ModelEntry(BaseModel):
    name: str
    source: str
    target: str
    default: bool = Field(description="Whether it is the default of its pair.")
    version: str
    versions: list[str] = Field(description="Those that a request can pin.")
    systems: list[str]
    strategies: list[str]


def language_routes(service: TranslationService) -> APIRouter:
    router = api_router("translation")

    @router.post("/detect", dependencies=[Security(require_api_key)])
    async def detect(
        body: Annotated[Validated[DetectRequest], with_examples({"One": {"q": "茶"}})],
    ) -> list[DetectedLanguage]:
        """Which of the served languages each text is in."""
        texts = text_list("q", body.q)
        return await in_thread(partial((await service.directions()).detect, texts, _UNDETECTED))

    @router.get("/languages")
    async def languages() -> list[LanguageEntry]:
        """The languages that the models translate between."""
        return _languages(await service.directions())

    @router.get("/models")
    async def models() -> list[ModelEntry]:
        """The models, with the versions and strategies of each."""
        catalog = (await service.directions()).catalog
        return [
            _model(card, card is catalog.defaults[card.pair]) for card in catalog.by_name.values()
        ]

    return router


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
            LanguageEntry(code=code, name=name, targets=list(pivots), via=via or None)
            for code, name in spellings(source).items()
        ]
    return entries


def _model(card: ModelCard, is_default: bool) -> ModelEntry:
    source, target = parse_pair(card.pair)
    systems, strategies = list(card.systems), strategy_names(card)
    return ModelEntry(
        name=card.name,
        source=source,
        target=target,
        default=is_default,
        version=card.version,
        versions=list(card.versions),
        systems=systems,
        strategies=strategies,
    )
