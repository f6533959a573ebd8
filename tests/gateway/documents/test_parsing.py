import asyncio

import psutil
import pytest

from motet_gateway.documents import parsing
from motet_gateway.documents.document import SourceFile
from motet_gateway.documents.parsing import FileParser
from motet_shared.errors import InputError, MotetError

pytestmark = pytest.mark.anyio

LARGE = SourceFile("a.json", b'["a"' + b',"a"' * 1_000_000 + b"]", "en", "zh")


async def test_a_process_gives_the_same_file_and_the_same_error_as_a_thread(monkeypatch):
    parser, file = FileParser(), SourceFile("a.txt", b"tea\nmilk\ntea", "en", "zh")
    monkeypatch.setattr(parsing, "_THREAD_SECONDS", 0)
    [batch], texts = await parser.read(file, "text")
    assert (batch.texts, texts) == (["tea", "milk"], ["tea", "milk", "tea"])
    assert await parser.write(file, "text", [(batch, ["T", "M"])]) == b"T\nM\nT"
    with pytest.raises(InputError, match="not valid JSON"):
        await parser.read(file, "json")


async def reading_in_a_process():
    before = set(psutil.Process().children())
    task = asyncio.create_task(FileParser().read(LARGE, "json"))
    async with asyncio.timeout(30):
        while not (started := set(psutil.Process().children()) - before):
            await asyncio.sleep(0.01)
    await asyncio.sleep(0.05)
    return task, started.pop()


async def test_the_process_of_a_large_file_ends_with_its_job():
    task, process = await reading_in_a_process()
    task.cancel()
    await asyncio.wait([task])
    assert not process.is_running()


async def test_a_process_that_is_killed_fails_only_its_file():
    task, process = await reading_in_a_process()
    process.kill()
    with pytest.raises(MotetError, match="lack of memory"):
        await task
