"""Text that is deleted, replaced or has expired leaves the store's files."""

import asyncio
import sqlite3
from contextlib import aclosing, closing

import pytest

from motet_gateway.store import Delete, Drop, Put, open_store
from motet_gateway.store.redis import scrubbing

pytestmark = pytest.mark.anyio

SECRET = b"Swordfish"


@pytest.fixture(autouse=True)
def _without_delay(monkeypatch):
    monkeypatch.setattr(scrubbing, "DELAY_SECONDS", 0)


def on_disk(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    try:
        return b"".join(file.read_bytes() for file in files)
    except FileNotFoundError:  # a rewrite has just ended
        return on_disk(folder)


@pytest.mark.parametrize(
    "removal",
    [Delete("t", "k"), Drop("t"), Put("t", {"k": b""}), Put("t", {"other": b""}, 0.01)],
    ids=["deleted", "dropped", "replaced", "expired"],
)
async def test_removed_text_leaves_the_files(store, address, removal, request, tmp_path):
    is_redis = address.startswith("unix:")
    folder = request.getfixturevalue("server").folder if is_redis else tmp_path
    await store.write([Put("t", {"k": SECRET}), Put("kept", {"k": b"Marlin"})])
    assert SECRET in on_disk(folder)
    await store.scrub()  # so that the removal comes while Redis rewrites its file
    await store.write([removal])
    async with asyncio.timeout(30):
        while SECRET in on_disk(folder):
            await asyncio.sleep(0.02)
            await store.scrub()
    assert b"Marlin" in on_disk(folder)


async def test_gateways_share_one_rewrite_and_leave_an_idle_redis_alone(server, monkeypatch):
    monkeypatch.setattr(scrubbing, "DELAY_SECONDS", 0.05)
    async with aclosing(open_store(server.url)) as one, aclosing(open_store(server.url)) as other:
        await one.write([Put("t", {"k": SECRET})])
        for store in (one, other) * 12:
            await store.scrub()
            await asyncio.sleep(0.02)
    assert server.call("INFO")["aof_rewrites"] == 1


async def test_counters_that_ended_leave_sqlite(tmp_path):
    async with aclosing(open_store(str(tmp_path / "store"))) as store:
        await store.count("ended", 1, 0)
        await store.scrub()
        with closing(sqlite3.connect(tmp_path / "store")) as database:
            assert database.execute("SELECT * FROM counters").fetchall() == []
