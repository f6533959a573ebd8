"""A file is only ever overwritten here, never cut: a fault then fails a test, and not the run."""

import gc
import sys

import numpy as np
import pytest

from motet_models.arrays import protection
from motet_models.arrays.protection import protect, remove_unused_copies
from motet_shared.errors import ModelError
from motet_shared.files import sha256_of

NUMBERS = np.arange(10_000)
needs_leases = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has leases")


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTET_CACHE_DIR", str(tmp_path / "cache"))
    np.save(tmp_path / "numbers.npy", NUMBERS)
    return tmp_path / "numbers.npy"


def protected(file):
    protect(array := np.load(file, mmap_mode="r"), sha256_of(file))
    return np.asarray(array)


def overwrite(file):
    with file.open("rb+") as opened:
        opened.write(bytes(file.stat().st_size))


def copies(file):
    return [*file.parent.glob("cache/mapped/[!.]*")]


@needs_leases
def test_a_file_is_copied_only_when_it_is_written_to_and_once_for_all(file):
    arrays = [protected(file), protected(file)]
    assert not copies(file)
    overwrite(file)
    remove_unused_copies()
    np.testing.assert_array_equal(arrays, [NUMBERS, NUMBERS])
    assert len(copies(file)) == 1
    arrays.clear()
    gc.collect()
    remove_unused_copies()
    assert not copies(file)


@needs_leases
def test_without_a_cache_the_copy_is_in_memory(file):
    file.with_name("cache").touch()
    array = protected(file)
    overwrite(file)
    np.testing.assert_array_equal(array, NUMBERS)


def test_a_file_that_cannot_be_leased_is_copied_at_once_even_over_a_damaged_copy(file):
    with file.open("rb+"):
        protected(file)
        overwrite(*copies(file))
        array = protected(file)
    overwrite(file)
    np.testing.assert_array_equal(array, NUMBERS)


def test_a_file_that_changed_since_its_check_is_refused(file):
    with file.open("rb+"), pytest.raises(ModelError, match="changed while it was read"):
        protect(np.load(file, mmap_mode="r"), "0" * 64)
    assert not copies(file)


def test_with_neither_a_lease_nor_a_cache_it_is_served_with_a_warning(file, caplog):
    protection._report_unprotected.cache_clear()
    file.with_name("cache").touch()
    with file.open("rb+"):
        np.testing.assert_array_equal(protected(file), NUMBERS)
    assert "set MOTET_CACHE_DIR" in caplog.text
