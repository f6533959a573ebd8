"""LibreTranslate's routes for files: /translate_file, and the download that it points to."""

import secrets
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from pydantic import Field

from motet_gateway.api.auth import authenticate, sent_key
from motet_gateway.api.parameters import Parameters
from motet_gateway.api.schemas import (
    API_KEY_ERRORS,
    ApiKey,
    CamelCaseReply,
    GlossaryEntries,
    GlossaryName,
    LanguageCode,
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
from motet_gateway.documents.jobs import FileJobs
from motet_gateway.errors import HttpError
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.store.glossaries import Glossaries


class TranslateFileForm(FileForm):
    source: LanguageCode = Field(description="A language code, or `auto`.")
    target: LanguageCode
    api_key: ApiKey = None
    glossary: GlossaryEntries | GlossaryName | None = Field(None, description="Entries, or a name.")


class TranslateFileReply(CamelCaseReply):
    translated_file_url: str = Field(description="Works for an hour. Keep it secret.")
    warnings: FileWarnings = None


def file_routes(jobs: FileJobs, glossaries: Glossaries, memories: MemoryLibrary) -> APIRouter:
    router = api_router("files", errors=(*API_KEY_ERRORS, 404))

    async def translate_file(request: Request) -> TranslateFileReply:
        """Translates a file, and answers when it can be downloaded."""
        form, content, key = await read_upload(request, TranslateFileForm)
        glossary = form.glossary or {}
        if isinstance(glossary, str):
            glossary = await glossaries.named(key, glossary)
        options = await form.options(form.source, form.target, glossary, memories, key)
        upload, token = form.upload(content, options), secrets.token_hex(20)
        job = await jobs.start(_secret(token), key, upload)
        await job  # it is cancelled if the client hangs up, since only the reply has its link
        # Clients name what they download after the end of its URL.
        path = f"download_file/{token}.{quote(upload.translated_name)}"
        is_secure = request.headers.get("x-forwarded-proto") == "https"
        base = request.base_url.replace(scheme="https") if is_secure else request.base_url
        state = await jobs.state(_secret(token))
        warnings = [*state.warnings] if state and state.warnings else None
        return TranslateFileReply(translated_file_url=f"{base}{path}", warnings=warnings)

    add_upload_route(router, "/translate_file", translate_file, TranslateFileForm)

    @router.get("/download_file/{name}", **FILE_REPLY)
    async def download_file(request: Request, name: str) -> Response:
        """Needs no key, since apps open it as a link. A key that is sent must be the sender's."""
        secret = _secret(name.partition(".")[0])
        parameters = Parameters(dict(request.query_params), strict=False)
        owner = await authenticate(request, parameters) if sent_key(request, parameters) else None
        state = await jobs.state(secret)
        is_own = state and (owner is None or state.owner == owner.files)
        content = await jobs.files.content(secret) if is_own else None
        if state is None or content is None:
            raise HttpError(404, "there is no such file, or it has expired: translate it again")
        await jobs.files.mark_downloaded(secret)
        return file_reply(state.name, content)

    return router


def _secret(token: str) -> str:
    return f"link {token}"
