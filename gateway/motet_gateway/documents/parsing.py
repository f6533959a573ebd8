"""Reads and writes uploads for the gateway, in a process of their own if they take long.

A large file becomes millions of objects. In the gateway, collecting those would stall every
request for seconds. A parsed file is not kept between the two steps, for the same reason.
"""

import asyncio
import gc
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from subprocess import DEVNULL, PIPE
from typing import NamedTuple, TypeVar, cast

from motet_gateway.documents.batches import Batch, Translations
from motet_gateway.documents.document import SourceFile
from motet_gateway.documents.formats import Format, read_document
from motet_shared.errors import InputError, MotetError
from motet_shared.serving.threads import in_thread

MAX_CHARACTERS = 1_000_000
BATCH_CHARACTERS = 2_000

_THREAD_SECONDS = 0.25
"""Starting a process takes about as long."""
_THREAD_BYTES = 256 << 10

Result = TypeVar("Result")


class Contents(NamedTuple):
    batches: list[Batch]
    texts: list[str]
    """What is visible of each segment."""


class FileParser:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(2)

    async def read(self, file: SourceFile, format: Format) -> Contents:
        return await self._run(partial(_read, file, format), file, format)

    async def write(
        self, file: SourceFile, format: Format, translated: Sequence[tuple[Batch, list[str]]]
    ) -> bytes:
        return await self._run(partial(_write, file, format, translated), file, format)

    async def _run(self, work: Callable[[], Result], file: SourceFile, format: Format) -> Result:
        # The size of a DOCX says little, since it is compressed and has pictures.
        if format == "docx" or len(file.content) <= _THREAD_BYTES:
            with suppress(TimeoutError):
                return await asyncio.wait_for(in_thread(work), _THREAD_SECONDS)
        async with self._turns:
            return await _in_process(work)


def _read(file: SourceFile, format: Format) -> Contents:
    segments = read_document(file, format).segments
    texts = [each.visible for each in segments]
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(
            f"{file.name} has over {MAX_CHARACTERS:,} characters to translate: "
            "split it, or use `motet translate`"
        )
    return Contents(Translations(segments).batches(BATCH_CHARACTERS), texts)


def _write(
    file: SourceFile, format: Format, translated: Sequence[tuple[Batch, list[str]]]
) -> bytes:
    document = read_document(file, format)
    translations = Translations(document.segments)
    for batch, texts in translated:
        translations.add(batch, texts)
    return document.write(iter(translations))


async def _in_process(work: Callable[[], Result]) -> Result:
    """The process is killed if this is cancelled. Ctrl-C does not reach it, so a drain can end."""
    command = sys.executable, "-P", "-c", f"import {__name__} as module; module.run_piped_work()"
    process = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True
    )
    try:
        output, _ = await process.communicate(pickle.dumps(work))
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        raise MotetError(
            "the process that read the file died, perhaps for lack of memory: split it"
        )
    if isinstance(result := pickle.loads(output), Exception):
        raise result
    return cast(Result, result)


def run_piped_work() -> None:
    gc.disable()  # the process ends soon, and collecting would be much of its time
    try:
        result = pickle.load(sys.stdin.buffer)()
    except Exception as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)
