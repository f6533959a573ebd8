"""Translates uploaded files in the background, and keeps their state and result in the store."""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple

from msgspec.structs import replace

from motet_gateway.documents.batches import Batch
from motet_gateway.documents.document import SourceFile
from motet_gateway.documents.formats import Format
from motet_gateway.documents.parsing import BATCH_CHARACTERS, FileParser
from motet_gateway.errors import HttpError
from motet_gateway.store.files import Files, FileState
from motet_gateway.store.owners import Owner
from motet_gateway.translation.options import AUTO, Translation, TranslationOptions
from motet_gateway.translation.service import TranslationService
from motet_gateway.translation.sources import main_language, unserved_lines
from motet_shared.documents import Markup
from motet_shared.errors import MotetError, UnavailableError
from motet_shared.meaning.contracts import MeaningWarning
from motet_shared.serving.context import CURRENT, Context, SizeClass
from motet_shared.serving.threads import in_thread

MAX_JOBS = 16
"""How many files one gateway works on. One key may have half of them."""

_BATCH_SECONDS = 60
_RETRY_SECONDS = (1, 5, 15)
_REPORT_SECONDS = 2
_MOST_WARNINGS = 20
_SILENT_SECONDS = 60
"""A job that has not reported for this long was on a gateway that has died."""
_STOPPED = "the server that was translating the file has stopped: upload it again"

log = logging.getLogger("motet.gateway")


class Upload(NamedTuple):
    file: SourceFile
    format: Format
    options: TranslationOptions

    @property
    def translated_name(self) -> str:
        name = PurePath(self.file.name)
        return f"{name.stem}_{self.options.target.strip()}{name.suffix}"


class _Progress:
    characters = 0
    left: int | None = None
    """An estimate, in seconds."""
    warnings: tuple[MeaningWarning, ...] = ()


class FileJobs:
    """Files take turns, a small batch each, so that a large one holds up no other work."""

    def __init__(self, service: TranslationService, files: Files) -> None:
        self.files = files
        self._service = service
        self._owners: dict[asyncio.Task[int], str] = {}
        self._turns = asyncio.Semaphore(2)
        self._parser = FileParser()

    async def start(self, secret: str, key: Owner, upload: Upload) -> asyncio.Task[int]:
        """Once this returns, `state` knows the file. The task gives its number of characters."""
        options, owner = upload.options, key.files
        source = options.target if options.source.lower() == AUTO else options.source
        directions = await self._service.directions()
        directions.models(source, options.target)  # refuses a wrong pair
        directions.check_named(options)
        owners = [*self._owners.values()]
        if len(owners) >= MAX_JOBS or owners.count(owner) >= MAX_JOBS // 2:
            message = "too many files are being translated: try again when one is done"
            raise HttpError(429, message, {"Retry-After": "5"})
        listed = asyncio.Event()
        job = asyncio.create_task(
            self._run(secret, FileState(upload.translated_name, owner), upload, listed)
        )
        self._owners[job] = owner
        job.add_done_callback(self._forget)
        job.add_done_callback(lambda _: listed.set())
        try:
            await listed.wait()
        except asyncio.CancelledError:
            job.cancel()
            raise
        if job.done():
            job.result()
        return job

    async def state(self, secret: str) -> FileState | None:
        state = await self.files.state(secret)
        if (
            state
            and state.status == "translating"
            and time.time() > state.updated + _SILENT_SECONDS
        ):
            return replace(state, status="error", error=_STOPPED)
        return state

    async def aclose(self) -> None:
        for job in self._owners:
            job.cancel()
        await asyncio.gather(*self._owners, return_exceptions=True)

    def _forget(self, job: asyncio.Task[int]) -> None:
        del self._owners[job]
        error = None if job.cancelled() else job.exception()
        if error and not isinstance(error, MotetError):
            log.error("a file failed", exc_info=error)

    async def _run(
        self, secret: str, state: FileState, upload: Upload, listed: asyncio.Event
    ) -> int:
        await self.files.reserve(secret, state.owner, len(upload.file.content))
        progress = _Progress()
        work = asyncio.create_task(self._translate(upload, progress))
        try:
            await self.files.update(secret, state)
            listed.set()
            while not (await asyncio.wait([work], timeout=_REPORT_SECONDS))[0]:
                with suppress(UnavailableError):
                    await self.files.update(secret, replace(state, seconds_remaining=progress.left))
            await self.files.reserve(secret, state.owner, len(content := work.result()))
            done = replace(
                state, status="done", characters=progress.characters, warnings=progress.warnings
            )
            await self.files.update(secret, done, content)
        except BaseException as error:
            work.cancel()
            with suppress(MotetError):
                await self.files.reserve(secret, state.owner, 0)
                await self.files.update(secret, replace(state, status="error", error=_cause(error)))
                await self.files.mark_downloaded(secret)
            raise
        return progress.characters

    async def _translate(self, upload: Upload, progress: _Progress) -> bytes:
        batches, texts = await self._parser.read(upload.file, upload.format)
        progress.characters = sum(map(len, texts))
        options = await self._with_language(upload, texts)
        translated, started = [], time.monotonic()
        for number, batch in enumerate(batches, 1):
            done = await self._with_retries(batch, options)
            translated.append((batch, [each.text for each in done]))
            progress.warnings = (*progress.warnings, *unserved_lines(done))[:_MOST_WARNINGS]
            progress.left = round((time.monotonic() - started) * (len(batches) / number - 1))
        return await self._parser.write(upload.file, upload.format, translated)

    async def _with_language(self, upload: Upload, texts: list[str]) -> TranslationOptions:
        if (options := upload.options).source.lower() != AUTO:
            return options
        directions, name = await self._service.directions(), upload.file.name
        code = await in_thread(lambda: main_language(directions, texts, options.target, name))
        return replace(options, main_language=code)

    async def _with_retries(self, batch: Batch, options: TranslationOptions) -> list[Translation]:
        """Minutes of work are not given up because a service is down for a moment."""
        for seconds in _RETRY_SECONDS:
            with suppress(UnavailableError):
                return await self._translate_batch(batch, options)
            await asyncio.sleep(seconds)
        return await self._translate_batch(batch, options)

    async def _translate_batch(
        self, batch: Batch, options: TranslationOptions
    ) -> list[Translation]:
        options = replace(
            options, markup=Markup("html" if batch.is_html else "text"), is_private=True
        )
        async with self._turns:
            seconds = _BATCH_SECONDS * max(batch.characters / BATCH_CHARACTERS, 1)
            deadline = time.monotonic() + seconds
            CURRENT.set(Context(CURRENT.get().ids, deadline, size_class=SizeClass.LARGE))
            result = await self._service.translate(batch.texts, options)
        await asyncio.sleep(0)  # a batch that needed no decoder has not let other requests run
        return result.translations


def _cause(error: BaseException) -> str:
    if isinstance(error, asyncio.CancelledError):
        return _STOPPED
    if isinstance(error, MotetError):
        return str(error)
    return "Motet failed on this file: the server's log has the cause"
