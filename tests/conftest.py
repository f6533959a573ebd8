import logging
import os
import tempfile
from pathlib import Path

import pytest
from filelock import FileLock

from tests.commands import run_motet
from tests.corpus import dialogue_pairs, phrasebook_split

# Numba reads these as it is imported, here and in every process that a test starts.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_OPT"] = "1"  # the largest kernels then compile in half the time
# PyTorch's threads would spin while they wait, which is very slow beside another test.
os.environ["OMP_WAIT_POLICY"] = "passive"
# Tests and the commands that they start must not take the user's settings.
for name in [name for name in os.environ if name.startswith("MOTET_")]:
    if name != "MOTET_CACHE_DIR":
        del os.environ[name]
# Nor may they see the user's keys and experiments, which servers open by default.
_scratch = tempfile.TemporaryDirectory()
os.environ["MOTET_STORE"] = str(Path(_scratch.name, "store.sqlite"))
# A server has one worker unless a test asks for more, since each takes seconds to start.
os.environ["MOTET_WORKERS"] = "1"
# What a test finds in the log must not depend on which kernels are cached.
logging.getLogger("motet.kernels").disabled = True


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


def pytest_addoption(parser):
    parser.addoption(
        "--keep-models", type=Path, help="A folder that keeps the test models between runs."
    )


@pytest.fixture(scope="session")
def models_root(request, tmp_path_factory):
    """Where the trained models are kept, for every worker of a run."""
    run = tmp_path_factory.getbasetemp()
    shared = run.parent if "PYTEST_XDIST_WORKER" in os.environ else run
    return request.config.getoption("--keep-models") or shared / "trained"


@pytest.fixture(scope="session")
def models(models_root):
    """A folder with zh-en and en-zh, trained with the quick preset. Tests must not change it."""
    return trained_both_ways(models_root, dialogue_pairs(2000))


@pytest.fixture(scope="session")
def phrasebook_models(models_root):
    """The same on real text: the phrasebook, but for the lines that `phrasebook_split` keeps."""
    training, dev, _ = phrasebook_split()
    return trained_both_ways(models_root / "phrasebook", training, dev)


def trained_both_ways(folder, pairs, dev=()):
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "training.lock"):
        if not (folder / "models" / "en-zh").exists():
            options = ["--columns", "zh,en", "--preset", "quick", "--out", folder / "models"]
            options += ["--corpus", written(folder / "corpus.tsv", pairs)]
            options += ["--dev", written(folder / "dev.tsv", dev)] if dev else []
            for pair in ("zh-en", "en-zh"):
                training = run_motet("train", "--pair", pair, *options)
                assert training.returncode == 0, training.stderr
    return folder / "models"


def written(file, pairs):
    file.write_text("".join(f"{zh}\t{en}\n" for zh, en in pairs), "utf-8")
    return file
