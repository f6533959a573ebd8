"""The routes that store glossaries, for translations to use by name."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, TypeAdapter, ValidationError

from motet_gateway.api.auth import CallerKey, WriterKey
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import (
    API_KEY_ERRORS,
    ApiKey,
    GlossaryEntries,
    GlossaryName,
    api_router,
    with_examples,
)
from motet_gateway.errors import HttpError
from motet_gateway.store.glossaries import Glossaries
from motet_gateway.translation.options import check_glossary
from motet_shared.errors import InputError

_EXAMPLES = {"Places": {"entries": {"故宫": "the Palace Museum"}}}
_NAME = TypeAdapter[str](GlossaryName)


class GlossaryRequest(BaseModel):
    entries: GlossaryEntries
    api_key: ApiKey = None


class GlossarySummary(BaseModel):
    name: str
    size: int


class Glossary(BaseModel):
    name: str
    entries: dict[str, str]


def glossary_routes(glossaries: Glossaries) -> APIRouter:
    router = api_router("glossaries", "/glossaries", (*API_KEY_ERRORS, 404))

    @router.get("")
    async def list_glossaries(owner: CallerKey) -> list[GlossarySummary]:
        """The glossaries of the caller's key."""
        found = await glossaries.all(owner)
        return [GlossarySummary(name=name, size=len(each)) for name, each in found.items()]

    @router.put("/{name}")
    async def store_glossary(
        name: str,
        body: Annotated[Validated[GlossaryRequest], with_examples(_EXAMPLES)],
        owner: WriterKey,
    ) -> GlossarySummary:
        """Stores a glossary, in place of any of that name."""
        check_glossary(body.entries)
        await glossaries.save(owner, _checked(name), body.entries)
        return GlossarySummary(name=name, size=len(body.entries))

    @router.get("/{name}")
    async def read_glossary(name: str, owner: CallerKey) -> Glossary:
        entries = await glossaries.find(owner, _checked(name))
        if entries is None:
            raise _not_found(name)
        return Glossary(name=name, entries=entries)

    @router.delete("/{name}", status_code=204, response_class=Response)
    async def delete_glossary(name: str, owner: WriterKey) -> None:
        if not await glossaries.delete(owner, _checked(name)):
            raise _not_found(name)

    return router


def _checked(name: str) -> str:
    try:
        return _NAME.validate_python(name)
    except ValidationError:
        raise InputError(
            "that cannot name a glossary: use up to 64 ASCII letters, digits, `.`, `_` and `-`"
        ) from None


def _not_found(name: str) -> HttpError:
    return HttpError(404, f"this key has no glossary {name!r}: GET /glossaries lists its own")
