import hashlib
import os
import time

import pytest

from motet_shared import files
from motet_shared.files import sha256_of


@pytest.fixture
def reads(tmp_path, monkeypatch):
    """The files that were read through. Every file counts as large and as settled."""
    monkeypatch.setenv("MOTET_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(files, "_REMEMBERED_BYTES", 0)
    monkeypatch.setattr(files, "_SETTLED_SECONDS", -1)
    read, digest = [], hashlib.file_digest
    monkeypatch.setattr(hashlib, "file_digest", lambda *given: read.append(1) or digest(*given))
    return read


@pytest.fixture
def path(tmp_path):
    (tmp_path / "array").write_bytes(b"old")
    return tmp_path / "array"


def test_a_checksum_is_remembered_until_the_file_changes(reads, path):
    assert sha256_of(path) == sha256_of(path) == hashlib.sha256(b"old").hexdigest()
    assert len(reads) == 1
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(b"new")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert sha256_of(path) == hashlib.sha256(b"new").hexdigest()


def test_a_file_is_read_again_if_it_has_just_changed_or_after_a_day(reads, path, monkeypatch):
    sha256_of(path)
    tomorrow = time.time() + 25 * 3600
    with monkeypatch.context() as later:
        later.setattr(time, "time", lambda: tomorrow)
        sha256_of(path)
    monkeypatch.setattr(files, "_SETTLED_SECONDS", 600)
    sha256_of(path)
    sha256_of(path)
    assert len(reads) == 4


def test_a_cache_that_is_damaged_or_cannot_be_written_only_costs_time(reads, path, monkeypatch):
    right = sha256_of(path)
    [entry] = files.cache_folder("checksums").iterdir()
    entry.write_bytes(entry.read_bytes()[:20])
    assert sha256_of(path) == right
    monkeypatch.setenv("MOTET_CACHE_DIR", str(path))
    assert sha256_of(path) == right
