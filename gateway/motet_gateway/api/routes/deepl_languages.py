"""DeepL's lists of languages, in version 2 of its API and in version 3."""

from typing import Literal

from fastapi import APIRouter, Security
from pydantic import BaseModel, SkipValidation

from motet_gateway.api.auth import require_api_key
from motet_gateway.api.parameters import ApiRequest
from motet_gateway.api.schemas import api_router
from motet_gateway.translation.routing import Directions, spellings
from motet_gateway.translation.service import TranslationService
from motet_shared.languages import language

# DeepL's clients refuse these targets without a region. One model serves every region.
_REGIONAL_TARGETS = {
    "en": {"en-GB": "English (British)", "en-US": "English (American)"},
    "pt": {"pt-BR": "Portuguese (Brazilian)", "pt-PT": "Portuguese (European)"},
}
_FEATURES = {
    "translate_text": ("auto_detection", "glossary", "tag_handling"),
    "translate_document": ("auto_detection", "glossary"),
    "glossary": (),
}
"""The resources that Motet serves, with the features of each."""

LanguageType = Literal["source", "target"]


class DeeplLanguagesRequest(BaseModel):
    type: LanguageType = "source"


class DeeplLanguage(BaseModel):
    language: str
    name: str
    supports_formality: bool = False


class DeeplLanguagePair(BaseModel):
    source_lang: str
    target_lang: str


class DeeplLanguagePairs(BaseModel):
    supported_languages: list[DeeplLanguagePair]


class DeeplStatus(BaseModel):
    status: Literal["stable"] = "stable"


class DeeplResourceLanguage(DeeplStatus):
    lang: str
    name: str
    usable_as_source: bool
    usable_as_target: bool
    features: dict[str, DeeplStatus]


class DeeplFeature(BaseModel):
    name: str
    needs_source_support: bool = True
    needs_target_support: bool


class DeeplResource(BaseModel):
    name: str
    features: list[DeeplFeature]


def deepl_language_routes(service: TranslationService) -> APIRouter:
    router = api_router("DeepL")
    router.dependencies.append(Security(require_api_key))

    @router.get("/v2/languages")
    @router.post("/v2/languages", include_in_schema=False)
    async def languages_as_deepl(
        request: ApiRequest, type: SkipValidation[LanguageType] = "source"
    ) -> list[DeeplLanguage]:
        """The source languages, or the target languages."""
        # Clients also send `type` in the body, even of a GET.
        type = (await request.parameters()).validate(DeeplLanguagesRequest).type
        directions = await service.directions()
        names = _spelled_targets(directions) if type == "target" else _sources(directions)
        return [DeeplLanguage(language=code.upper(), name=name) for code, name in names.items()]

    @router.get("/v2/glossary-language-pairs")
    async def glossary_language_pairs() -> DeeplLanguagePairs:
        """Every pair that is served, since each can have a glossary."""
        directions = await service.directions()
        return DeeplLanguagePairs(
            supported_languages=[
                DeeplLanguagePair(source_lang=source, target_lang=target)
                for source in directions.languages
                for target in directions.targets(source)
            ]
        )

    @router.get("/v3/languages")
    async def languages_of_resource(
        resource: str = "translate_text",
    ) -> list[DeeplResourceLanguage]:
        """The languages of a resource. One that Motet lacks, such as `write`, has none."""
        if resource not in _FEATURES:
            return []
        directions = await service.directions()
        sources, targets = _sources(directions), _targets(directions)
        if resource != "glossary":
            targets |= _spelled_targets(directions)
        return [
            DeeplResourceLanguage(
                lang=code,
                name=name,
                usable_as_source=code in sources,
                usable_as_target=code in targets,
                features=dict.fromkeys(_FEATURES[resource], DeeplStatus()),
            )
            for code, name in sorted((sources | targets).items())
        ]

    @router.get("/v3/languages/resources")
    async def resources() -> list[DeeplResource]:
        """The resources that Motet serves, and their features."""
        return [
            DeeplResource(
                name=resource,
                features=[
                    DeeplFeature(name=name, needs_target_support=name != "auto_detection")
                    for name in features
                ],
            )
            for resource, features in _FEATURES.items()
        ]

    return router


def _sources(directions: Directions) -> dict[str, str]:
    return {code: language(code).name for code in directions.languages if directions.targets(code)}


def _targets(directions: Directions) -> dict[str, str]:
    reached = {code for source in directions.languages for code in directions.targets(source)}
    return {code: language(code).name for code in sorted(reached)}


def _spelled_targets(directions: Directions) -> dict[str, str]:
    """The targets with the regions and scripts that DeepL's clients look for."""
    names = (_REGIONAL_TARGETS.get(code, spellings(code)) for code in _targets(directions))
    return {spelling: name for each in names for spelling, name in each.items()}
