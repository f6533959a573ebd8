import json
import shutil
from contextlib import contextmanager

import pytest

from tests.commands import run_motet, running_motet


@pytest.fixture(scope="session")
def server(models):
    """`motet serve` with zh-en and en-zh, open to all."""
    with running_motet("serve", MOTET_MODELS=str(models)) as server:
        yield server


@pytest.fixture(scope="session")
def locked_store(tmp_path_factory):
    return tmp_path_factory.mktemp("locked") / "store.sqlite"


@pytest.fixture(scope="session")
def api_keys(locked_store):
    return [
        run_motet("keys", "create", name, "--store", locked_store).stdout.strip()
        for name in ("first", "second")
    ]


@pytest.fixture(scope="session")
def locked_server(models, locked_store, tmp_path_factory):
    """Needs one of `api_keys`. Its zh-en has a network, and its en-zh passes for en-yue."""
    folder = tmp_path_factory.mktemp("pivot")
    systems = ["phrase", "btg-bound"]
    with _card_of_copy(models / "zh-en", folder / "zh-en") as card:
        card["strategies"]["cn-wra"] = {
            "decodings": [{"system": system, "nbest": 10} for system in systems],
            "steps": [
                {"service": "combiner", "method": "cn-wra", "inputs": systems, "output": "cn"}
            ],
        }
    with _card_of_copy(models / "en-zh", folder / "en-yue") as card:
        card["pair"] = "en-yue"
    options = ["--models", folder, "--store", locked_store, "--require-keys", "--keep-corrections"]
    with running_motet("serve", *options) as server:
        yield server


@contextmanager
def _card_of_copy(model, copy):
    path = shutil.copytree(model, copy) / "manifest.json"
    manifest = json.loads(path.read_bytes())
    yield manifest["card"]
    path.write_text(json.dumps(manifest))
