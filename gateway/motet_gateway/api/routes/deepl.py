"""The routes of DeepL's API that its clients need to translate text."""

from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, SkipValidation

from motet_gateway.api.auth import CallerKey
from motet_gateway.api.parameters import ApiRequest, ApiRoute, Handler, Validated
from motet_gateway.api.schemas import (
    GlossaryName,
    LanguageCode,
    Texts,
    api_router,
    listed,
    text_list,
    with_examples,
)
from motet_gateway.store.glossaries import Glossaries
from motet_gateway.translation.options import AUTO, TranslationOptions
from motet_gateway.translation.routing import Directions, spellings
from motet_gateway.translation.service import TranslationService
from motet_shared.documents import Markup
from motet_shared.errors import InputError
from motet_shared.languages import language, resolve_language

# DeepL's clients refuse these targets without a region. One model serves every region.
_REGIONAL_TARGETS = {
    "en": {"en-GB": "English (British)", "en-US": "English (American)"},
    "pt": {"pt-BR": "Portuguese (Brazilian)", "pt-PT": "Portuguese (European)"},
}
_EXAMPLES = {"A list": {"text": ["你好。", "谢谢。"], "target_lang": "EN-US"}}


LanguageType = Literal["source", "target"]


class DeeplRequest(BaseModel):
    text: Texts
    target_lang: LanguageCode
    source_lang: LanguageCode | None = None
    tag_handling: Literal["html", "xml"] | None = None
    ignore_tags: Texts | None = Field(None, description="XML elements that are not translated.")
    splitting_tags: Texts | None = Field(None, description="XML elements that end a sentence.")
    non_splitting_tags: Texts | None = Field(None, description="XML elements that never do.")
    outline_detection: bool | None = Field(True, description="False if only splitting_tags do.")
    split_sentences: str | int | None = Field(None, description="`nonewlines` joins XML's lines.")
    glossary_id: GlossaryName | None = Field(None, description="A name from /glossaries.")
    glossary_ids: list[GlossaryName] = Field([], max_length=5)

    @property
    def markup(self) -> Markup:
        lists = self.ignore_tags, self.splitting_tags, self.non_splitting_tags
        ignored, splitting, non_splitting = (
            frozenset(",".join(listed(tags or [])).replace(",", " ").split()) for tags in lists
        )
        return Markup(
            self.tag_handling or "text",
            ignored,
            splitting,
            non_splitting,
            outline_detection=self.outline_detection is not False,
            joins_lines=self.split_sentences in ("nonewlines", "0", 0),
        )


class DeeplTranslation(BaseModel):
    text: str
    detected_source_language: str
    billed_characters: int = Field(description="The length of the source text.")


class DeeplReply(BaseModel):
    translations: list[DeeplTranslation]


class DeeplLanguagesRequest(BaseModel):
    type: LanguageType = "source"


class DeeplLanguage(BaseModel):
    language: str
    name: str
    supports_formality: bool = False


class _DeeplRoute(ApiRoute):
    """Repeats an input error as `message`, which DeepL's clients show."""

    async def respond(self, handler: Handler, request: Request) -> Response:
        try:
            return await super().respond(handler, request)
        except InputError as error:
            return JSONResponse({"error": str(error), "message": str(error)}, 400)


def deepl_routes(service: TranslationService, glossaries: Glossaries) -> APIRouter:
    router = api_router("DeepL", "/v2")

    async def translate_as_deepl(
        body: Annotated[Validated[DeeplRequest], with_examples(_EXAMPLES)], key: CallerKey
    ) -> DeeplReply:
        """Translates texts. Fields about style, such as `formality`, are ignored."""
        texts = text_list("text", body.text)
        glossary: dict[str, str] = {}
        for name in filter(None, [*body.glossary_ids, body.glossary_id]):
            glossary |= await glossaries.named(key, name)
        source = body.source_lang or AUTO
        options = TranslationOptions(
            source, body.target_lang, markup=body.markup, glossary=glossary
        )
        result, translations = await service.translate(texts, options), []
        for text, each in zip(texts, result.translations, strict=True):
            code = (each.detected.language if each.detected else resolve_language(source)).upper()
            translations.append(
                DeeplTranslation(
                    text=each.text, detected_source_language=code, billed_characters=len(text)
                )
            )
        return DeeplReply(translations=translations)

    router.add_api_route(
        "/translate", translate_as_deepl, methods=["POST"], route_class_override=_DeeplRoute
    )

    @router.get("/languages")
    @router.post("/languages", include_in_schema=False)
    async def languages_as_deepl(
        request: ApiRequest, _key: CallerKey, type: SkipValidation[LanguageType] = "source"
    ) -> list[DeeplLanguage]:
        """The source languages, or the target languages."""
        # Clients also send `type` in the body, even of a GET.
        type = (await request.parameters()).validate(DeeplLanguagesRequest).type
        names = (_targets if type == "target" else _sources)(await service.directions())
        return [DeeplLanguage(language=code.upper(), name=name) for code, name in names.items()]

    return router


def _sources(directions: Directions) -> dict[str, str]:
    return {code: language(code).name for code in directions.languages if directions.targets(code)}


def _targets(directions: Directions) -> dict[str, str]:
    reached = {code for source in directions.languages for code in directions.targets(source)}
    names = (_REGIONAL_TARGETS.get(code, spellings(code)) for code in sorted(reached))
    return {spelling: name for each in names for spelling, name in each.items()}
