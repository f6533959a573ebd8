"""DeepL's routes for glossaries. Version 2 sees those that have one dictionary, and 3 sees all."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from motet_gateway.api.auth import CallerKey, WriterKey
from motet_gateway.api.deepl_entries import EntriesFormat, entries_as_tsv, parse_entries
from motet_gateway.api.parameters import ApiRequest, Validated
from motet_gateway.api.schemas import (
    API_KEY_ERRORS,
    MAX_GLOSSARY_ENTRIES,
    LanguageCode,
    api_router,
    with_examples,
)
from motet_gateway.errors import HttpError
from motet_gateway.store.deepl_glossaries import DeeplGlossaries, GlossaryInfo
from motet_gateway.store.glossaries import Entries
from motet_gateway.store.owners import Owner
from motet_gateway.translation.service import TranslationService
from motet_shared.errors import InputError
from motet_shared.languages import resolve_language

_DICTIONARY = {"source_lang": "zh", "target_lang": "en", "entries": "故宫\tthe Palace Museum"}
_V2_EXAMPLES = {"Sights": {"name": "Sights"} | _DICTIONARY}
_V3_EXAMPLES = {"Sights": {"name": "Sights", "dictionaries": [_DICTIONARY]}}
_NO_CONTENT: dict[str, Any] = {"status_code": 204, "response_class": Response}

_Name = Annotated[str, Field(min_length=1, max_length=1024)]


class DictionaryLanguages(BaseModel):
    source_lang: LanguageCode
    target_lang: LanguageCode

    @property
    def pair(self) -> str:
        return f"{resolve_language(self.source_lang)}-{resolve_language(self.target_lang)}"


class Dictionary(DictionaryLanguages):
    entries: str = Field(description="A term and its translation on each line.")
    entries_format: EntriesFormat = "tsv"


class DictionarySummary(DictionaryLanguages):
    entry_count: int


class DictionaryList(BaseModel):
    dictionaries: list[Dictionary]


class NewBilingualGlossary(Dictionary):
    name: _Name


class NewMultilingualGlossary(BaseModel):
    name: _Name
    dictionaries: list[Dictionary] = Field(min_length=1, fail_fast=True)


class GlossaryChange(BaseModel):
    name: _Name | None = None
    dictionaries: list[Dictionary] = Field([], fail_fast=True)


class _GlossaryHeading(BaseModel):
    glossary_id: str
    name: str
    creation_time: str


class BilingualGlossary(_GlossaryHeading, DictionarySummary):
    ready: bool = True


class MultilingualGlossary(_GlossaryHeading):
    dictionaries: list[DictionarySummary]


class BilingualGlossaries(BaseModel):
    glossaries: list[BilingualGlossary]


class MultilingualGlossaries(BaseModel):
    glossaries: list[MultilingualGlossary]


_TSV = "text/tab-separated-values"


def deepl_glossary_routes(service: TranslationService, glossaries: DeeplGlossaries) -> APIRouter:
    router = api_router("DeepL", errors=(*API_KEY_ERRORS, 404))

    async def parsed(dictionaries: Iterable[Dictionary]) -> dict[str, Entries]:
        directions, by_pair = await service.directions(), {}
        for each in dictionaries:
            directions.models(each.source_lang, each.target_lang)  # refuses a pair without a model
            if each.pair in by_pair:
                raise InputError(f"there are two dictionaries for {each.pair}: join them")
            by_pair[each.pair] = parse_entries(each.entries, each.entries_format, each.pair)
        return by_pair

    async def find_bilingual(owner: Owner, glossary_id: str) -> BilingualGlossary:
        glossary = await glossaries.find(owner, glossary_id)
        if len(glossary.sizes) != 1:
            raise InputError("the glossary is not for one language pair: use /v3/glossaries")
        return _bilingual(glossary)

    async def find_entries(owner: Owner, glossary_id: str, pair: str) -> Entries:
        if entries := await glossaries.entries(owner, glossary_id, pair):
            return entries
        await glossaries.find(owner, glossary_id)
        raise HttpError(404, f"the glossary has no dictionary for {pair}: PUT one first")

    @router.post("/v2/glossaries", status_code=201)
    async def create_bilingual_glossary(
        body: Annotated[Validated[NewBilingualGlossary], with_examples(_V2_EXAMPLES)],
        owner: WriterKey,
    ) -> BilingualGlossary:
        return _bilingual(await glossaries.create(owner, body.name, await parsed([body])))

    @router.get("/v2/glossaries")
    async def list_bilingual_glossaries(owner: CallerKey) -> BilingualGlossaries:
        found = (each for each in (await glossaries.all(owner)).values() if len(each.sizes) == 1)
        return BilingualGlossaries(glossaries=[*map(_bilingual, found)])

    @router.get("/v2/glossaries/{glossary_id}")
    async def read_bilingual_glossary(glossary_id: str, owner: CallerKey) -> BilingualGlossary:
        return await find_bilingual(owner, glossary_id)

    @router.get(
        "/v2/glossaries/{glossary_id}/entries",
        response_class=Response,
        responses={200: {"content": {_TSV: {}}}},
    )
    async def read_bilingual_entries(glossary_id: str, owner: CallerKey) -> Response:
        glossary = await find_bilingual(owner, glossary_id)
        entries = await find_entries(owner, glossary_id, glossary.pair)
        return Response(entries_as_tsv(entries), media_type=_TSV)

    @router.post("/v3/glossaries", status_code=201)
    async def create_multilingual_glossary(
        body: Annotated[Validated[NewMultilingualGlossary], with_examples(_V3_EXAMPLES)],
        owner: WriterKey,
    ) -> MultilingualGlossary:
        dictionaries = await parsed(body.dictionaries)
        return _multilingual(await glossaries.create(owner, body.name, dictionaries))

    @router.get("/v3/glossaries")
    async def list_multilingual_glossaries(owner: CallerKey) -> MultilingualGlossaries:
        found = await glossaries.all(owner)
        return MultilingualGlossaries(glossaries=[*map(_multilingual, found.values())])

    @router.get("/v3/glossaries/{glossary_id}")
    async def read_multilingual_glossary(
        glossary_id: str, owner: CallerKey
    ) -> MultilingualGlossary:
        return _multilingual(await glossaries.find(owner, glossary_id))

    @router.patch("/v3/glossaries/{glossary_id}")
    async def change_glossary(
        glossary_id: str, body: Validated[GlossaryChange], owner: WriterKey
    ) -> MultilingualGlossary:
        """Renames a glossary, or adds entries to those that it has."""
        added = await parsed(body.dictionaries)
        await glossaries.amend(owner, glossary_id, body.name, added, MAX_GLOSSARY_ENTRIES)
        return _multilingual(await glossaries.find(owner, glossary_id))

    @router.delete("/v2/glossaries/{glossary_id}", **_NO_CONTENT)
    @router.delete("/v3/glossaries/{glossary_id}", **_NO_CONTENT)
    async def delete_glossary_by_id(glossary_id: str, owner: WriterKey) -> None:
        await glossaries.delete(owner, glossary_id)

    # This route and the last declare their languages for /docs, and validate them as any field.
    @router.get("/v3/glossaries/{glossary_id}/entries")
    async def read_dictionary(
        glossary_id: str,
        request: ApiRequest,
        owner: CallerKey,
        source_lang: str = "",
        target_lang: str = "",
    ) -> DictionaryList:
        pair = (await request.parameters()).validate(DictionaryLanguages).pair
        entries = entries_as_tsv(await find_entries(owner, glossary_id, pair))
        return DictionaryList(dictionaries=[Dictionary(**_languages(pair), entries=entries)])

    @router.put("/v3/glossaries/{glossary_id}/dictionaries")
    async def store_dictionary(
        glossary_id: str, body: Validated[Dictionary], owner: WriterKey
    ) -> DictionarySummary:
        """Stores a dictionary, in place of any for its pair."""
        dictionaries = await parsed([body])
        await glossaries.replace_dictionaries(owner, glossary_id, dictionaries)
        size = len(dictionaries[body.pair])
        return DictionarySummary(**_languages(body.pair), entry_count=size)

    @router.delete("/v3/glossaries/{glossary_id}/dictionaries", **_NO_CONTENT)
    async def delete_dictionary(
        glossary_id: str,
        request: ApiRequest,
        owner: WriterKey,
        source_lang: str = "",
        target_lang: str = "",
    ) -> None:
        pair = (await request.parameters()).validate(DictionaryLanguages).pair
        await find_entries(owner, glossary_id, pair)
        await glossaries.delete_dictionary(owner, glossary_id, pair)

    return router


def _languages(pair: str) -> dict[str, Any]:
    return dict(zip(("source_lang", "target_lang"), pair.split("-"), strict=True))


def _summary(glossary: GlossaryInfo, pair: str) -> DictionarySummary:
    return DictionarySummary(**_languages(pair), entry_count=glossary.sizes[pair])


def _heading(glossary: GlossaryInfo) -> dict[str, Any]:
    # DeepL's Python client needs the fraction of a second, even where it is 0.
    created = datetime.fromtimestamp(glossary.created, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    return {"glossary_id": glossary.id, "name": glossary.name, "creation_time": created}


def _bilingual(glossary: GlossaryInfo) -> BilingualGlossary:
    [pair] = glossary.sizes
    return BilingualGlossary(**_heading(glossary), **dict(_summary(glossary, pair)))


def _multilingual(glossary: GlossaryInfo) -> MultilingualGlossary:
    dictionaries = [_summary(glossary, pair) for pair in glossary.sizes]
    return MultilingualGlossary(**_heading(glossary), dictionaries=dictionaries)
