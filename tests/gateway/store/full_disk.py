"""Fills the disk of a SQLite store, and then deletes. `test_faults.py` runs it on a small one."""

import asyncio
import sys
from contextlib import aclosing, suppress
from itertools import count
from pathlib import Path

from motet_gateway.store import open_store, reserve, sqlite
from motet_gateway.store.glossaries import Glossaries
from motet_gateway.store.memories import MemoryId, MemoryStore
from motet_gateway.store.owners import KEYLESS
from motet_shared.errors import UnavailableError

FOLDER, MEMORY = Path(sys.argv[1]), MemoryId.of(KEYLESS, "large")
# Scaled down with the disk, so that the memory is larger than the reserve.
reserve._MAX_LOG_BYTES, sqlite._BATCH_BYTES = 1 << 20, 1 << 17


def fill_the_rest():
    with suppress(OSError), (FOLDER / "other").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


async def main():
    async with aclosing(open_store(str(FOLDER / "store"))) as store:
        glossaries, memories = Glossaries(store), MemoryStore(store)
        for name in "ab":
            await glossaries.save(KEYLESS, name, {"茶": "x" * 100_000})
        await memories.create(MEMORY)
        try:
            for batch in count():
                records = {f"{batch}/{at}": bytes(500) for at in range(200)}
                await memories.write(MEMORY, "zh-en", records)
        except UnavailableError as error:
            print(error)
        header = await memories.header(MEMORY)
        assert len(await memories.records(header, "zh-en")) == 200 * batch
        assert header.bytes > 2 << 20
        fill_the_rest()
        assert await glossaries.delete(KEYLESS, "a")
    fill_the_rest()
    async with aclosing(open_store(str(FOLDER / "store"))) as store:
        glossaries = Glossaries(store)
        assert [*await glossaries.all(KEYLESS)] == ["b"]
        fill_the_rest()
        await MemoryStore(store).delete(MEMORY)
        assert not any(table.startswith("memor") for table in await store.tables())
        await glossaries.save(KEYLESS, "c", {"茶": "x" * 500_000})


asyncio.run(main())
