import os
import tempfile
from pathlib import Path

import pytest
from filelock import FileLock

from tests.commands import run_motet
from tests.corpus import dialogue_pairs

# Numba reads this as it is imported, here and in every process that a test starts.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
# Tests and the commands that they start must not take the user's settings.
for name in [name for name in os.environ if name.startswith("MOTET_")]:
    if name != "MOTET_CACHE_DIR":
        del os.environ[name]
# Nor may they see the user's keys and experiments, which servers open by default.
_scratch = tempfile.TemporaryDirectory()
os.environ["MOTET_STORE"] = str(Path(_scratch.name, "store.sqlite"))


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


def pytest_addoption(parser):
    parser.addoption(
        "--keep-models", type=Path, help="A folder that keeps the test models between runs."
    )


@pytest.fixture(scope="session")
def models(request, tmp_path_factory):
    """A folder with zh-en and en-zh, trained with the quick preset. Tests must not change it."""
    run = tmp_path_factory.getbasetemp()
    shared = run.parent if "PYTEST_XDIST_WORKER" in os.environ else run
    folder = request.config.getoption("--keep-models") or shared / "trained"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "training.lock"):
        if not (folder / "models" / "en-zh").exists():
            train_both_ways(folder)
    return folder / "models"


def train_both_ways(folder):
    corpus = folder / "corpus.tsv"
    corpus.write_text("".join(f"{zh}\t{en}\n" for zh, en in dialogue_pairs(2000)), "utf-8")
    for pair in ("zh-en", "en-zh"):
        options = ["--columns", "zh,en", "--preset", "quick", "--out", folder / "models"]
        training = run_motet("train", "--pair", pair, "--corpus", corpus, *options)
        assert training.returncode == 0, training.stderr
