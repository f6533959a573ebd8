"""The time of a store's writes, of a backup and of a restore.

python -m benchmarks.store ADDRESS [--pairs 100000]

The store must be empty, and is left so. Redis's own CPU time is not counted.
"""

import argparse
import io
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from motet.admin import with_store
from motet_gateway.store import Put, Store
from motet_gateway.store.backup import restore_backup, write_backup
from motet_gateway.store.glossaries import Glossaries
from motet_gateway.store.memories import MemoryId, MemoryStore
from motet_gateway.store.owners import KEYLESS

_CALLS = 100
_BATCH = 10_000


@contextmanager
def _timed(name: str, calls: int = 1) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name:<28} {1000 * wall / calls:9.2f} ms {1000 * cpu / calls:9.2f} ms of CPU")


async def _measure(store: Store, pairs: int) -> None:
    if await store.tables():
        raise SystemExit("the store is not empty: give another address")
    with _timed("one write", _CALLS):
        for _ in range(_CALLS):
            await store.write([Put("table", {"key": b"value"})])
    with _timed("one glossary, with its quota", _CALLS):
        for _ in range(_CALLS):
            await Glossaries(store).save(KEYLESS, "tea", {"茶": "Oolong"})
    memories, memory = MemoryStore(store), MemoryId.of(KEYLESS, "large")
    await memories.create(memory)
    with _timed(f"store {pairs:,} pairs"):
        for start in range(0, pairs, _BATCH):
            numbers = range(start, min(start + _BATCH, pairs))
            records = {f"{number:016x}": os.urandom(100).hex().encode() for number in numbers}
            await memories.write(memory, "zh-en", records)
    with _timed("backup"):
        await write_backup(store, file := io.BytesIO())
    file.seek(0)
    with _timed("restore"):
        await restore_backup(store, file, replace=True)
    await store.restore([])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address")
    parser.add_argument("--pairs", type=int, default=100_000)
    options = parser.parse_args()
    with_store(options.address, lambda store: _measure(store, options.pairs))


if __name__ == "__main__":
    main()
