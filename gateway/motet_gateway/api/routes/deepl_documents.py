"""DeepL's routes for documents: upload, status and result."""

import asyncio
import secrets
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from motet_gateway.api.auth import CallerKey
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import (
    API_KEY_ERRORS,
    CommaSeparated,
    GlossaryName,
    LanguageCode,
    Omittable,
    api_router,
)
from motet_gateway.api.uploads import (
    FILE_REPLY,
    FileForm,
    FileWarnings,
    add_upload_route,
    file_reply,
    read_upload,
)
from motet_gateway.documents.formats import SUFFIXES
from motet_gateway.documents.jobs import FileJobs
from motet_gateway.errors import HttpError
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.store.deepl_glossaries import DeeplGlossaries
from motet_gateway.store.files import FileState
from motet_gateway.store.owners import Owner
from motet_gateway.store.usage import Usage
from motet_gateway.translation.options import AUTO
from motet_shared.errors import InputError, UnavailableError

_WAIT_SECONDS = 2
"""DeepL's clients sleep 5 s between polls, so an upload waits this long for a short file."""
_NOT_FOUND = "this key has no such document, or it was downloaded or has expired: upload it again"


class DocumentForm(FileForm):
    target_lang: LanguageCode
    source_lang: LanguageCode | None = None
    glossary_id: GlossaryName | None = Field(None, description="Or a name from /glossaries.")
    glossary_ids: CommaSeparated[GlossaryName] = Field([], max_length=5)
    output_format: str | None = Field(None, description="Must be the input's.")


class DocumentKey(BaseModel):
    document_key: str = Field(max_length=200)


class DocumentHandle(DocumentKey):
    document_id: str


class DocumentStatus(BaseModel):
    document_id: str
    status: Literal["translating", "done", "error"]
    seconds_remaining: Omittable[int] = None
    billed_characters: Omittable[int] = None
    error_message: Omittable[str] = None
    warnings: FileWarnings = None


def deepl_document_routes(
    jobs: FileJobs, glossaries: DeeplGlossaries, memories: MemoryLibrary, usage: Usage
) -> APIRouter:
    router = api_router("DeepL", "/v2/document", (*API_KEY_ERRORS, 404))

    async def upload_document(request: Request) -> DocumentHandle:
        """Starts to translate a file. A fault that is found later is reported by its status."""
        form, content, key = await read_upload(request, DocumentForm)
        ids = [*form.glossary_ids, form.glossary_id]
        glossary = await glossaries.requested(key, ids, form.source_lang, form.target_lang)
        source = form.source_lang or AUTO
        options = await form.options(source, form.target_lang, glossary, memories, key)
        upload = form.upload(content, options)
        if form.output_format and SUFFIXES.get(f".{form.output_format.lower()}") != upload.format:
            raise InputError("Motet keeps a file's format: leave out `output_format`")
        handle = DocumentHandle(
            document_id=secrets.token_hex(16).upper(), document_key=secrets.token_hex(32).upper()
        )

        def bill(job: asyncio.Task[int]) -> None:
            if not (job.cancelled() or job.exception()):
                usage.add(key, job.result())

        job = await jobs.start(_secret(handle.document_id, handle), key, upload)
        job.add_done_callback(bill)
        await asyncio.wait([job], timeout=_WAIT_SECONDS)
        if job.done():
            job.result()  # raises what is wrong with the file
        return handle

    add_upload_route(router, "", upload_document, DocumentForm)

    async def own_state(secret: str, key: Owner) -> FileState:
        state = await jobs.state(secret)
        if state is None or state.owner != key.files:
            raise HttpError(404, _NOT_FOUND)
        return state

    @router.post("/{document_id}")
    async def document_status(
        document_id: str, body: Validated[DocumentKey], key: CallerKey
    ) -> DocumentStatus:
        state = await own_state(_secret(document_id, body), key)
        return DocumentStatus(
            document_id=document_id,
            status=state.status,
            seconds_remaining=state.seconds_remaining,
            billed_characters=state.characters if state.status == "done" else None,
            error_message=state.error,
            warnings=[*state.warnings] or None,
        )

    @router.post("/{document_id}/result", **FILE_REPLY)
    async def download_document(
        document_id: str, body: Validated[DocumentKey], key: CallerKey
    ) -> Response:
        """The translated file, which is then deleted."""
        state = await own_state(secret := _secret(document_id, body), key)
        if state.error:
            raise InputError(state.error)
        if state.status != "done":
            raise UnavailableError("the document is not ready: wait until its status is `done`")
        if (content := await jobs.files.content(secret)) is None:
            raise HttpError(404, _NOT_FOUND)
        await jobs.files.delete(secret)
        return file_reply(state.name, content)

    return router


def _secret(document_id: str, key: DocumentKey) -> str:
    return f"document {document_id} {key.document_key}"
