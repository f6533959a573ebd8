"""The routes that LibreTranslate's apps call beside /translate: settings, health, suggestions."""

import asyncio
import time
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field, StringConstraints

from motet_gateway.api.auth import CallerKey
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import (
    MAX_CHARACTERS,
    ApiKey,
    CamelCaseReply,
    LanguageCode,
    api_router,
    with_examples,
)
from motet_gateway.documents.formats import SUFFIXES
from motet_gateway.errors import HttpError
from motet_gateway.experiments.records import new_ids
from motet_gateway.experiments.review import ReviewItem
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.memories.library import MemoryLibrary, direction_of
from motet_gateway.store.memories import MemoryId
from motet_gateway.store.quotas import Quotas
from motet_gateway.translation.options import AUTO
from motet_gateway.translation.service import TranslationService
from motet_shared.errors import InputError, UnavailableError
from motet_shared.languages import language, resolve_language

_EXAMPLES = {"One": {"q": "谢谢。", "s": "Thanks.", "source": "zh", "target": "en"}}

_Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CHARACTERS)
]


class NamedLanguage(BaseModel):
    code: str
    name: str


class DefaultLanguages(BaseModel):
    source: NamedLanguage
    target: NamedLanguage


class FrontendSettings(CamelCaseReply):
    char_limit: int = MAX_CHARACTERS
    frontend_timeout: int = Field(
        default=500, description="Milliseconds to wait after the last keystroke."
    )
    api_keys: bool
    key_required: bool
    suggestions: bool
    files_translation: bool = True
    supported_files_format: tuple[str, ...] = tuple(SUFFIXES)
    language: DefaultLanguages


class Suggestion(BaseModel):
    q: _Text = Field(description="The source text.")
    s: _Text = Field(description="A better translation of it.")
    source: LanguageCode = Field(description="A language code, or `auto`.")
    target: LanguageCode
    memory: str | None = Field(None, description="One of the key's memories, to add the pair to.")
    api_key: ApiKey = None


class Success(BaseModel):
    success: bool = True


def libretranslate_routes(
    service: TranslationService,
    experiments: Experiments,
    memories: MemoryLibrary,
    keys_required: bool,
) -> APIRouter:
    router = api_router("LibreTranslate")

    @router.get("/frontend/settings")
    async def frontend_settings() -> FrontendSettings:
        """What an app may offer its user."""
        directions = await service.directions()
        targets = [code for each in directions.languages for code in directions.targets(each)]
        if not targets:
            raise UnavailableError("no model is being served: start a normalizer and a decoder")
        target = "en" if "en" in targets else targets[0]
        return FrontendSettings(
            api_keys=keys_required,
            key_required=keys_required,
            suggestions=experiments.takes_corrections,
            language=DefaultLanguages(
                source=NamedLanguage(code=AUTO, name="Auto Detect"),
                target=NamedLanguage(code=target, name=language(target).name),
            ),
        )

    @router.post("/suggest")
    async def suggest(
        body: Annotated[Validated[Suggestion], with_examples(_EXAMPLES)], key: CallerKey
    ) -> Success:
        """Keeps a correction, as /feedback does."""
        if not (body.memory or experiments.takes_corrections):
            raise HttpError(
                403,
                "the suggestion would be lost: name a `memory`, or serve with --keep-corrections",
            )
        directions, source, target = await service.directions(), body.source, body.target
        if source.lower() == AUTO:
            [found] = await asyncio.to_thread(directions.detect, [body.q], resolve_language(target))
            source = found.language
        if not directions.models(source, target):
            raise InputError("`q` is in the target language already: name its own as `source`")
        pair = direction_of(source, target)
        if experiments.takes_corrections:
            await Quotas(experiments.store).allow_correction(key.id, body.q, body.s)
        if body.memory:
            key.check_writable()
            memory = MemoryId.of(key, body.memory)
            await memories.correct(memory, pair, body.q, body.s, is_markup=False)
        if experiments.takes_corrections:
            [item_id] = new_ids(1, time.time())
            item = ReviewItem(item_id, time.time(), pair, body.q, "", body.s)
            await experiments.commit(experiments.correction_changes(item))
        return Success()

    return router
