"""The routes of DeepL's API that its clients need to translate text."""

from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from motet_gateway.api.openapi import documented
from motet_gateway.api.parameters import RequestParser, json_reply
from motet_gateway.api.schemas import Code, Texts, check_size, listed
from motet_gateway.store.glossaries import Glossaries, Name
from motet_gateway.translation.options import AUTO, TranslationOptions
from motet_gateway.translation.routing import Directions, spellings
from motet_gateway.translation.service import TranslationService
from motet_shared.errors import InputError
from motet_shared.languages import language, resolve_language

# DeepL's clients refuse these targets without a region. One model serves every region.
_REGIONAL_TARGETS = {
    "en": {"en-GB": "English (British)", "en-US": "English (American)"},
    "pt": {"pt-BR": "Portuguese (Brazilian)", "pt-PT": "Portuguese (European)"},
}
_EXAMPLES = {"A list": {"text": ["你好。", "谢谢。"], "target_lang": "EN-US"}}


class TextRequest(Struct, frozen=True):
    text: Texts
    target_lang: Code
    source_lang: Code | None = None
    tag_handling: Annotated[
        Literal["html", "xml"] | None, Meta(description="Both are read as HTML.")
    ] = None
    ignore_tags: Annotated[str | list[str] | None, Meta(description="Must be empty.")] = None
    glossary_id: Annotated[Name | None, Meta(description="A name from /glossaries.")] = None
    glossary_ids: Annotated[list[Name], Meta(max_length=5)] = []

    def __post_init__(self) -> None:
        check_size("text", listed(self.text))
        if self.ignore_tags:
            raise InputError('`ignore_tags` is not supported: give those tags translate="no"')


class TextTranslation(Struct, frozen=True):
    text: str
    detected_source_language: str
    billed_characters: Annotated[int, Meta(description="The length of the source text.")]


class TextReply(Struct, frozen=True):
    translations: list[TextTranslation]


class LanguagesRequest(Struct, frozen=True):
    type: Literal["source", "target"] = "source"


class LanguageEntry(Struct, frozen=True):
    language: str
    name: str
    supports_formality: bool = False


def deepl_routes(
    parser: RequestParser, service: TranslationService, glossaries: Glossaries
) -> APIRouter:
    router = APIRouter(prefix="/v2", tags=["DeepL"])

    @router.post("/translate", **documented(TextReply, TextRequest, _EXAMPLES))
    async def translate_as_deepl(request: Request) -> Response:
        """Translates texts. Fields about style, such as `formality`, are ignored."""
        try:
            return json_reply(await translate(*await parser.enter(request, TextRequest)))
        except InputError as error:
            return json_reply({"error": str(error), "message": str(error)}, 400)

    async def translate(asked: TextRequest, key: str | None) -> TextReply:
        glossary: dict[str, str] = {}
        for name in filter(None, [*asked.glossary_ids, asked.glossary_id]):
            glossary |= await glossaries.named(key, name)
        source, texts = asked.source_lang or AUTO, listed(asked.text)
        order = TranslationOptions(
            source, asked.target_lang, html=bool(asked.tag_handling), glossary=glossary
        )
        delivery = await service.translate(texts, order)
        return TextReply(
            [
                TextTranslation(
                    each.text,
                    (each.detected.language if each.detected else resolve_language(source)).upper(),
                    len(text),
                )
                for text, each in zip(texts, delivery.translations, strict=True)
            ]
        )

    @router.get("/languages", **documented(list[LanguageEntry], query=LanguagesRequest))
    @router.post("/languages", include_in_schema=False)
    async def languages_as_deepl(request: Request) -> Response:
        """The source languages, or the target languages."""
        asked, _ = await parser.enter(request, LanguagesRequest)
        names = (_targets if asked.type == "target" else _sources)(await service.directions())
        return json_reply([LanguageEntry(code.upper(), name) for code, name in names.items()])

    return router


def _sources(directions: Directions) -> dict[str, str]:
    return {code: language(code).name for code in directions.languages if directions.targets(code)}


def _targets(directions: Directions) -> dict[str, str]:
    reached = {code for source in directions.languages for code in directions.targets(source)}
    return {
        spelling: name
        for code in sorted(reached)
        for spelling, name in _REGIONAL_TARGETS.get(code, spellings(code)).items()
    }
