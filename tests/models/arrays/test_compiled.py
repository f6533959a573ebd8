import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numba
import pytest
from numba.core.caching import IndexDataCacheFile
from numba.core.event import install_listener

from motet_models.arrays import kernel_cache
from motet_models.arrays.compiled import kernel
from motet_models.arrays.table import new_table

CALLER = """\
from motet_callee import answer
from motet_models.arrays.compiled import kernel

@kernel
def call():
    return answer()
"""
CALLEE = """\
from motet_models.arrays.compiled import inline

@inline
def answer():
    return {}
"""


def test_a_cached_kernel_notices_a_change_in_another_file(tmp_path):
    (tmp_path / "motet_caller.py").write_text(CALLER)
    script = "from motet_caller import call; print(call(), sum(call.stats.cache_hits.values()))"
    environment = os.environ | {"MOTET_CACHE_DIR": str(tmp_path)}

    def answer_and_hits(answer):
        (tmp_path / "motet_callee.py").write_text(CALLEE.format(answer))
        command = [sys.executable, "-B", "-c", script]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    assert [answer_and_hits(answer) for answer in (1, 1, 2)] == ["1 0", "1 1", "2 0"]


def test_loading_a_kernel_does_not_import_the_compiler():
    script = (
        "import sys; from motet_models.arrays.table import new_table; new_table(4);"
        "print('numba.np.linalg' in sys.modules)"
    )
    new_table(4)  # so that it is cached
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.fixture
def new_process(tmp_path, monkeypatch):
    """Gives a kernel as a new process has it: with nothing compiled, and the cache of the last."""
    monkeypatch.setattr(kernel_cache, "_folder_for", lambda _: str(tmp_path / "kernels"))
    monkeypatch.setenv("MOTET_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(kernel_cache.log, "disabled", False)

    def doubled(number):
        return number + number

    return lambda: kernel(doubled)


def hits(compiled):
    return sum(compiled.stats.cache_hits.values())


def test_two_signatures_that_are_saved_at_once_stay_apart(new_process, monkeypatch):
    first, second = new_process(), new_process()
    first.compile((numba.int64,))
    second.compile((numba.float64,))
    first._cache.flush()
    has_read, save_index = threading.Barrier(2), IndexDataCacheFile._save_index

    def save_index_once_both_have_read_it(file, entries):
        with suppress(threading.BrokenBarrierError):
            has_read.wait(0.2)
        save_index(file, entries)

    def save(one):
        one._cache.save_overload(*next(iter(one.overloads.items())))

    monkeypatch.setattr(IndexDataCacheFile, "_save_index", save_index_once_both_have_read_it)
    with ThreadPoolExecutor() as threads:
        list(threads.map(save, (first, second)))
    third = new_process()
    assert (third(2), third(0.25), hits(third)) == (4, 0.5, 2)


@pytest.mark.parametrize("harm", ["swapped", "*.nbi", "*.nbc"])
def test_a_damaged_cache_is_mended(new_process, tmp_path, harm):
    first = new_process()
    first(2), first(0.25)
    if harm == "swapped":
        shutil.copyfile(*sorted(tmp_path.rglob("*.nbc")))
    for file in tmp_path.rglob(harm):
        file.write_bytes(b"")
    second, third = new_process(), new_process()
    assert (second(0.25), second(2)) == (third(0.25), third(2)) == (0.5, 4)
    assert hits(third) == 2


def test_a_cache_that_cannot_be_written_is_named_once(new_process, tmp_path, caplog):
    (tmp_path / "kernels").touch()
    compiled = new_process()
    assert (compiled(2), compiled(0.25)) == (4, 0.5)
    [message] = caplog.messages
    assert f"{tmp_path / 'kernels'} (" in message
    assert "set MOTET_CACHE_DIR" in message


def test_compiling_is_reported_and_loading_is_not(new_process, monkeypatch, caplog):
    monkeypatch.setattr(kernel_cache, "_FIRST_REPORT_SECONDS", 1e-6)
    for expected in (True, False):
        caplog.clear()
        compiled = new_process()
        compiled.py_func.__module__ = "motet_example"
        with install_listener("numba:compile", kernel_cache._CompileProgress()):
            compiled(2)
        assert ("Compiling kernels" in caplog.text) == expected
