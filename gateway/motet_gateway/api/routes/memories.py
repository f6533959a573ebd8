"""The routes that keep translation memories, for translations to use by name."""

import asyncio
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field

from motet_gateway.api.auth import CallerKey, WriterKey
from motet_gateway.api.parameters import ApiRoute, Handler, Validated
from motet_gateway.api.schemas import (
    API_KEY_ERRORS,
    ApiKey,
    LanguageCode,
    api_router,
    with_examples,
)
from motet_gateway.errors import HttpError
from motet_gateway.memories.files import MEDIA_TYPES, FileFormat, file_text
from motet_gateway.memories.library import BATCH_PAIRS, MemoryLibrary, MemoryPair, direction_of
from motet_gateway.store.memories import Header, MemoryId, UnknownMemoryError
from motet_shared.errors import InputError

PairReader = Callable[[str, FileFormat, str], list[tuple[str, str]]]
"""From a file's text, its format and a direction to its pairs."""

MAX_LISTED = 1000

_EXAMPLES = {"One pair": {"source": "zh", "target": "en", "pairs": [["你好", "Hello"]]}}


class PairsRequest(BaseModel):
    source: LanguageCode
    target: LanguageCode
    pairs: list[Annotated[list[str], Field(min_length=2, max_length=2)]] = Field(
        max_length=BATCH_PAIRS, fail_fast=True, description="Each source with its translation."
    )
    api_key: ApiKey = None


class ImportRequest(BaseModel):
    source: LanguageCode
    target: LanguageCode
    format: FileFormat
    content: str = Field(description="The file's text.")
    api_key: ApiKey = None


class AddedPairs(BaseModel):
    """Confirms that the pairs are on disk, and in use on every gateway."""

    added: int
    replaced: int = Field(description="How many took the place of a pair with the same source.")
    ids: list[str]


class MemorySummary(BaseModel):
    name: str
    size: int
    directions: dict[str, int] = Field(description="The number of pairs in each, such as zh-en.")


class _MemoryRoute(ApiRoute):
    async def respond(self, handler: Handler, request: Request) -> Response:
        try:
            return await super().respond(handler, request)
        except UnknownMemoryError as error:
            raise HttpError(404, str(error)) from None
        except RequestValidationError as error:
            first = error.errors()[0]
            cause = f"{first['msg']}, at `{first['loc'][-1]}`"
            raise InputError(f"{cause}: /docs describes each parameter") from None


def memory_routes(library: MemoryLibrary, read_pairs: PairReader | None) -> APIRouter:
    """Files are read by code that the gateway's package does not have, so it is handed in."""
    router = api_router("memories", "/memories", (*API_KEY_ERRORS, 404))
    router.route_class = _MemoryRoute

    async def add(memory: MemoryId, direction: str, pairs: list[tuple[str, str]]) -> AddedPairs:
        ids, replaced = await library.add(memory, direction, pairs)
        return AddedPairs(added=len(ids) - replaced, replaced=replaced, ids=ids)

    @router.get("")
    async def list_memories(owner: CallerKey) -> list[MemorySummary]:
        """The memories of the caller's key."""
        return [_summary(*each) for each in (await library.stored.headers(owner)).items()]

    @router.put("/{name}")
    async def create_memory(name: str, owner: WriterKey) -> MemorySummary:
        """Makes an empty memory, unless there is one of that name."""
        await library.stored.create(MemoryId.of(owner, name))
        return await read_memory(name, owner)

    @router.get("/{name}")
    async def read_memory(name: str, owner: CallerKey) -> MemorySummary:
        return _summary(name, await library.stored.header(MemoryId.of(owner, name)))

    @router.delete("/{name}", status_code=204, response_class=Response)
    async def delete_memory(name: str, owner: WriterKey) -> None:
        await library.delete(MemoryId.of(owner, name))

    @router.post("/{name}/pairs")
    async def add_pairs(
        name: str,
        body: Annotated[Validated[PairsRequest], with_examples(_EXAMPLES)],
        owner: WriterKey,
    ) -> AddedPairs:
        """Adds pairs, and makes the memory if need be. A pair replaces any with the same source."""
        direction = direction_of(body.source, body.target)
        return await add(MemoryId.of(owner, name), direction, [(a, b) for a, b in body.pairs])

    @router.get("/{name}/pairs")
    async def list_pairs(
        name: str,
        owner: CallerKey,
        q: Annotated[str, Query(description="Only pairs that have this text.")] = "",
        source: LanguageCode = "",
        target: LanguageCode = "",
        offset: Annotated[int, Query(ge=0, le=1 << 31)] = 0,
        limit: Annotated[int, Query(ge=1, le=MAX_LISTED)] = 100,
    ) -> list[MemoryPair]:
        """Lists or searches the pairs, newest first: those of one direction, or all."""
        direction = direction_of(source, target) if source or target else None
        return await library.search(MemoryId.of(owner, name), direction, q, offset, limit)

    @router.delete("/{name}/pairs/{id}", status_code=204, response_class=Response)
    async def delete_pair(name: str, id: str, owner: WriterKey) -> None:
        if not await library.remove(MemoryId.of(owner, name), [id]):
            raise HttpError(
                404, f"the memory has no such pair: GET /memories/{name}/pairs lists them"
            )

    @router.get("/{name}/export", response_class=Response)
    async def export_pairs(
        name: str,
        owner: CallerKey,
        source: LanguageCode,
        target: LanguageCode,
        format: FileFormat = "tmx",
    ) -> Response:
        """The pairs of one direction as a file, oldest first."""
        direction = direction_of(source, target)
        pairs = await library.read(MemoryId.of(owner, name), direction)
        text = await asyncio.to_thread(file_text, format, direction, pairs)
        saved_as = {"Content-Disposition": f'attachment; filename="{name}.{direction}.{format}"'}
        return Response(text, headers=saved_as, media_type=MEDIA_TYPES[format])

    if read_pairs:

        @router.post("/{name}/import")
        async def import_pairs(
            name: str, body: Validated[ImportRequest], owner: WriterKey
        ) -> AddedPairs:
            """Adds the pairs of a file. `motet memory import` takes larger ones."""
            memory, direction = MemoryId.of(owner, name), direction_of(body.source, body.target)
            pairs = await asyncio.to_thread(read_pairs, body.content, body.format, direction)
            return await add(memory, direction, pairs)

    return router


def _summary(name: str, header: Header) -> MemorySummary:
    return MemorySummary(name=name, size=sum(header.sizes.values()), directions=header.sizes)
