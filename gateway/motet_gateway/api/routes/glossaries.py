"""Storing glossaries, which a translation then names."""

import msgspec
from fastapi import APIRouter, Request, Response
from msgspec import Struct

from motet_gateway.api.openapi import DOOR_ERRORS, documented
from motet_gateway.api.parameters import RequestParser, json_reply
from motet_gateway.api.schemas import ApiKey
from motet_gateway.errors import HttpError
from motet_gateway.store.glossaries import Entries, Glossaries, Name
from motet_gateway.translation.options import check_glossary
from motet_shared.errors import InputError

_EXAMPLES = {"Places": {"entries": {"故宫": "the Palace Museum"}}}
_ERRORS = (*DOOR_ERRORS, 404)


class Caller(Struct, frozen=True):
    api_key: ApiKey = None


class GlossaryRequest(Struct, frozen=True):
    entries: Entries
    api_key: ApiKey = None

    def __post_init__(self) -> None:
        check_glossary(self.entries)


class GlossarySummary(Struct, frozen=True):
    name: str
    size: int


class Glossary(Struct, frozen=True):
    name: str
    entries: dict[str, str]


def glossary_routes(parser: RequestParser, glossaries: Glossaries) -> APIRouter:
    router = APIRouter(prefix="/glossaries", tags=["glossaries"])

    @router.get("", **documented(list[GlossarySummary]))
    async def list_glossaries(request: Request) -> Response:
        """The glossaries of the caller's key."""
        _, key = await parser.enter(request, Caller)
        found = await glossaries.all(key)
        return json_reply([GlossarySummary(name, len(each)) for name, each in found.items()])

    @router.put("/{name}", **documented(GlossarySummary, GlossaryRequest, _EXAMPLES, _ERRORS))
    async def store_glossary(name: str, request: Request) -> Response:
        """Stores a glossary, in place of any of that name."""
        asked, key = await parser.enter(request, GlossaryRequest)
        await glossaries.save(key, _checked(name), asked.entries)
        return json_reply(GlossarySummary(name, len(asked.entries)))

    @router.get("/{name}", **documented(Glossary, errors=_ERRORS))
    async def read_glossary(name: str, request: Request) -> Response:
        _, key = await parser.enter(request, Caller)
        entries = await glossaries.find(key, _checked(name))
        if entries is None:
            raise _not_found(name)
        return json_reply(Glossary(name, entries))

    @router.delete("/{name}", **documented(None, errors=_ERRORS, status=204))
    async def delete_glossary(name: str, request: Request) -> Response:
        _, key = await parser.enter(request, Caller)
        if not await glossaries.delete(key, _checked(name)):
            raise _not_found(name)
        return Response(status_code=204)

    return router


def _checked(name: str) -> str:
    try:
        msgspec.convert(name, Name)
    except msgspec.ValidationError:
        raise InputError(
            "that cannot name a glossary: use up to 64 ASCII letters, digits, `.`, `_` and `-`"
        ) from None
    return name


def _not_found(name: str) -> HttpError:
    return HttpError(404, f"this key has no glossary {name!r}: GET /glossaries lists its own")
