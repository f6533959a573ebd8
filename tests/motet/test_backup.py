"""`motet backup` and `motet restore`, beside a real gateway under load."""

import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count

import httpx
import pytest

from motet.admin import with_store
from motet_gateway.store import Put
from tests.commands import MOTET, run_motet
from tests.stores import durable_redis, free_port

ZH_EN = {"source": "zh", "target": "en"}


def succeeded(*arguments):
    ran = run_motet(*arguments)
    assert ran.returncode == 0, ran.stderr


@contextmanager
def gateway(store, folder):
    """A client of a gateway with no services, which stored data does not need."""
    (folder / "services").touch()
    options = [f"--services=file:{folder}/services", f"--port={(port := free_port())}"]
    command = [*MOTET, "gateway", *options, f"--store={store}", "--log-level=error"]
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)
    with subprocess.Popen(command) as process, client:
        try:
            while not is_up(client):
                assert process.poll() is None
                time.sleep(0.05)
            yield client
        finally:
            process.terminate()


def is_up(client):
    with suppress(httpx.TransportError):
        return client.get("/healthz").is_success


@contextmanager
def load(client, acknowledged):
    """Four clients, each of which counts up in a memory and then in a glossary."""
    is_over = threading.Event()

    def write(name):
        for number in count(1):
            body = ZH_EN | {"pairs": [[f"第{number}号", name]]}
            client.post(f"/memories/{name}/pairs", json=body).raise_for_status()
            body = {"entries": {"号": str(number)}}
            client.put(f"/glossaries/{name}", json=body).raise_for_status()
            acknowledged[name] = number
            if is_over.is_set():
                return

    with ThreadPoolExecutor(4) as threads:
        writers = [threads.submit(write, name) for name in acknowledged]
        try:
            while sum(acknowledged.values()) < 100 and not any(each.done() for each in writers):
                time.sleep(0.05)
            yield
        finally:
            is_over.set()
    for each in writers:
        each.result()


def written(client, name):
    """How far a client had counted, after a check that nothing before that is missing."""
    exported = client.get(f"/memories/{name}/export", params=ZH_EN | {"format": "tsv"}).text
    sources = [line.partition("\t")[0] for line in exported.splitlines()[1:]]
    assert sources == [f"第{number + 1}号" for number in range(len(sources))]
    assert client.get(f"/memories/{name}").json()["size"] == len(sources)
    number = int(client.get(f"/glossaries/{name}").json()["entries"]["号"])
    assert len(sources) - number in (0, 1)  # the two are from one moment
    return number


@pytest.mark.parametrize("served", ["redis", "sqlite"])
def test_a_backup_under_load_restores_every_acknowledged_write(tmp_path_factory, served):
    folder, acknowledged = tmp_path_factory.mktemp("backup"), dict.fromkeys("abcd", 0)
    with durable_redis(folder) as redis:
        stores = {"redis": redis.url, "sqlite": str(folder / "store.sqlite")}
        source, [other] = stores.pop(served), stores.values()
        filler = {
            str(number): bytes(100) for number in range(20_000)
        }  # so that a backup takes time
        with_store(source, lambda store: store.write([Put("filler", filler)]))
        with gateway(source, folder) as client:
            with load(client, acknowledged):
                before = dict(acknowledged)
                succeeded("backup", folder / "first", "--store", source)
            assert (folder / "first").stat().st_mode & 0o077 == 0
            client.put("/glossaries/later", json={"entries": {"茶": "tea"}})

            # Through the other kind of store, and back under the running gateway.
            succeeded("restore", folder / "first", "--store", other)
            succeeded("backup", folder / "second", "--store", other)
            succeeded("restore", folder / "second", "--store", source, "--replace")
            restored = {name: written(client, name) for name in before}
            assert client.get("/glossaries/later").status_code == 404
    assert all(before[name] <= restored[name] <= acknowledged[name] for name in before)
    counts = (2 * sum(each.values()) for each in (before, restored, acknowledged))
    print("writes before the backup began: {}, restored: {}, sent in all: {}".format(*counts))


def test_a_backup_that_fails_leaves_no_file_and_replaces_none(tmp_path):
    absent = run_motet("backup", tmp_path / "new", "--store", tmp_path / "absent")
    assert ("there is no store" in absent.stderr, [*tmp_path.iterdir()]) == (True, [])
    (tmp_path / "taken").write_text("kept")
    assert "exists" in run_motet("backup", tmp_path / "taken").stderr
    assert (tmp_path / "taken").read_text() == "kept"
