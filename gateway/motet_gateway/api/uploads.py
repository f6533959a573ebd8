"""Reads a form that holds a file, and sends a file back."""

import re
from collections.abc import AsyncGenerator, Callable
from pathlib import PureWindowsPath
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from motet_gateway.api.auth import authenticate
from motet_gateway.api.parameters import MAX_BODY_BYTES, Parameters, form_fields
from motet_gateway.api.schemas import ModelName, Omittable
from motet_gateway.documents.document import SourceFile
from motet_gateway.documents.formats import Format, format_of
from motet_gateway.documents.jobs import Upload
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.store.glossaries import Entries
from motet_gateway.store.memories import MemoryId
from motet_gateway.store.owners import Owner
from motet_gateway.translation.options import TranslationOptions
from motet_shared.errors import InputError
from motet_shared.meaning.contracts import MeaningWarning
from motet_shared.serving.middleware import release_admission

# Parsed Markdown takes hundreds of times its size, and DOCX is mostly pictures.
MAX_BYTES: dict[Format, int] = {"markdown": 1 << 20, "docx": 30 << 20}
MAX_OTHER_BYTES = 5 << 20

_MAX_FIELDS = 50
_TOO_LARGE = "the file is over {} MiB: split it, or use `motet translate`"
_BINARY = "application/octet-stream"
FILE_REPLY: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {_BINARY: {}}, "description": "The translated file"}},
}


FileWarnings = Annotated[
    Omittable[list[MeaningWarning]],
    Field(description="Texts that stayed as they were, since no model takes their language."),
]


class FileForm(BaseModel):
    """The fields that every upload may have."""

    filename: str | None = Field(None, description="Default: the name that `file` is sent with.")
    file_format: Format | None = Field(None, description="Default: by the name's suffix.")
    encoding: str | None = Field(None, max_length=40, description="Default: UTF-8.")
    model: ModelName = None
    strategy: str | None = Field(None, description="Default: `best`.")
    memory: str | None = Field(None, description="The name of one of the key's memories.")

    async def options(
        self, source: str, target: str, glossary: Entries, memories: MemoryLibrary, key: Owner
    ) -> TranslationOptions:
        memory = await memories.open(MemoryId.of(key, self.memory)) if self.memory else None
        return TranslationOptions(
            source, target, self.strategy, glossary=glossary, model=self.model, memory=memory
        )

    def upload(self, content: bytes, options: TranslationOptions) -> Upload:
        name = re.sub(r"[\0-\x1f\x7f]", "", PureWindowsPath(self.filename or "").name)[-200:]
        if not (name or self.file_format):
            raise InputError("the file has no name to tell its format by: send `filename`")
        format = self.file_format or format_of(name, options.source)
        if len(content) > (most := MAX_BYTES.get(format, MAX_OTHER_BYTES)):
            raise InputError(_TOO_LARGE.format(most >> 20))
        file = SourceFile(name or "file", content, options.source, options.target, self.encoding)
        return Upload(file, format, options)


Form = TypeVar("Form", bound=FileForm)


def add_upload_route(
    router: APIRouter, path: str, endpoint: Callable[..., Any], form: type[FileForm]
) -> None:
    """The endpoint reads its form itself, since FastAPI would take a body of any size."""
    schema = form.model_json_schema()
    schema["properties"] = {"file": {"type": "string", "format": "binary"}} | schema["properties"]
    schema["required"].append("file")
    body = {"required": True, "content": {"multipart/form-data": {"schema": schema}}}
    extra = {"requestBody": body, "security": [{"API key": []}]}
    router.add_api_route(
        path, endpoint, methods=["POST"], openapi_extra=extra, route_class_override=APIRoute
    )


async def read_upload(request: Request, form: type[Form]) -> tuple[Form, bytes, Owner]:
    """The fields, the file's content, and the owner of the caller's data."""
    parameters, content = await _read_form(request)
    key = await authenticate(request, parameters)
    release_admission(request.scope)  # files have limits of their own
    if content is None:
        raise InputError("there is no file: send one as `file`, in multipart/form-data")
    return parameters.validate(form), content, key


async def _read_form(request: Request) -> tuple[Parameters, bytes | None]:
    fields, content = [*request.query_params.multi_items()], None
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return Parameters(form_fields(fields), strict=False), None
    parser = MultiPartParser(
        request.headers, _bounded(request), max_files=1, max_fields=_MAX_FIELDS
    )
    try:
        form = await parser.parse()
        try:
            fields += ((name, each) for name, each in form.multi_items() if isinstance(each, str))
            named = form_fields(fields)
            if isinstance(file := form.get("file"), UploadFile):
                named, content = {"filename": file.filename} | named, await file.read()
        finally:
            await form.close()
    except (MultiPartException, ValueError, RecursionError) as error:
        raise InputError(f"the form cannot be read ({error}): send one file, as `file`") from None
    return Parameters(named, strict=False), content


async def _bounded(request: Request) -> AsyncGenerator[bytes, None]:
    most = max(MAX_BYTES.values())
    room = most + MAX_BODY_BYTES
    async for chunk in request.stream():
        if (room := room - len(chunk)) < 0:
            raise InputError(_TOO_LARGE.format(most >> 20))
        yield chunk


def file_reply(name: str, content: bytes) -> Response:
    """Always a download, so that no uploaded page runs as one of Motet's."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(content, headers=headers, media_type=_BINARY)
