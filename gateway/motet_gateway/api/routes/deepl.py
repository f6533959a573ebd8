"""The routes of DeepL's API that translate text and report usage."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from motet_gateway.api.auth import CallerKey
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import (
    CommaSeparated,
    GlossaryName,
    LanguageCode,
    ModelName,
    Texts,
    api_router,
    text_list,
    with_examples,
)
from motet_gateway.store.deepl_glossaries import DeeplGlossaries
from motet_gateway.store.usage import Usage
from motet_gateway.translation.options import AUTO, TranslationOptions
from motet_gateway.translation.service import TranslationService
from motet_shared.documents import Markup
from motet_shared.languages import resolve_language

_NO_LIMIT = 10**12
_EXAMPLES = {"A list": {"text": ["你好。", "谢谢。"], "target_lang": "EN-US"}}

_Tags = CommaSeparated[str] | None


class DeeplRequest(BaseModel):
    text: Texts
    target_lang: LanguageCode
    source_lang: LanguageCode | None = None
    model: ModelName = None
    tag_handling: Literal["html", "xml"] | None = None
    ignore_tags: _Tags = Field(None, description="XML elements that are not translated.")
    splitting_tags: _Tags = Field(None, description="XML elements that end a sentence.")
    non_splitting_tags: _Tags = Field(None, description="XML elements that never do.")
    outline_detection: bool | None = Field(True, description="False if only splitting_tags do.")
    split_sentences: str | int | None = Field(None, description="`nonewlines` joins XML's lines.")
    glossary_id: GlossaryName | None = Field(None, description="Or a name from /glossaries.")
    glossary_ids: CommaSeparated[GlossaryName] = Field([], max_length=5)

    @property
    def markup(self) -> Markup:
        return Markup(
            self.tag_handling or "text",
            frozenset(self.ignore_tags or ()),
            frozenset(self.splitting_tags or ()),
            frozenset(self.non_splitting_tags or ()),
            outline_detection=self.outline_detection is not False,
            joins_lines=self.split_sentences in ("nonewlines", "0", 0),
        )


class DeeplTranslation(BaseModel):
    text: str
    detected_source_language: str
    billed_characters: int = Field(description="The length of the source text.")


class DeeplReply(BaseModel):
    translations: list[DeeplTranslation]


class DeeplUsage(BaseModel):
    character_count: int
    character_limit: int = Field(
        default=_NO_LIMIT, description="Motet has none. Clients expect a number."
    )


def deepl_routes(
    service: TranslationService, glossaries: DeeplGlossaries, usage: Usage
) -> APIRouter:
    router = api_router("DeepL", "/v2")

    @router.post("/translate")
    async def translate_as_deepl(
        body: Annotated[Validated[DeeplRequest], with_examples(_EXAMPLES)], key: CallerKey
    ) -> DeeplReply:
        """Translates texts. Fields about style, such as `formality`, are ignored."""
        texts = text_list("text", body.text)
        ids = [*body.glossary_ids, body.glossary_id]
        glossary = await glossaries.requested(key, ids, body.source_lang, body.target_lang)
        source = body.source_lang or AUTO
        options = TranslationOptions(
            source, body.target_lang, markup=body.markup, glossary=glossary, model=body.model
        )
        result, translations = await service.translate(texts, options), []
        for text, each in zip(texts, result.translations, strict=True):
            code = (each.detected.language if each.detected else resolve_language(source)).upper()
            translations.append(
                DeeplTranslation(
                    text=each.text, detected_source_language=code, billed_characters=len(text)
                )
            )
        usage.add(key, sum(map(len, texts)))
        return DeeplReply(translations=translations)

    @router.get("/usage")
    @router.post("/usage", include_in_schema=False)
    async def usage_as_deepl(key: CallerKey) -> DeeplUsage:
        """The characters that this key has sent to DeepL's routes in this calendar month."""
        return DeeplUsage(character_count=await usage.total(key))

    return router
