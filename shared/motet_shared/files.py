"""What Motet's stored files have in common: a cache folder, checksums and format numbers."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

_REMEMBERED_BYTES = 1 << 20
_REMEMBERED_SECONDS = 24 * 3600
"""A failing disk changes no timestamp, so a file is still read again now and then."""
_SETTLED_SECONDS = 3
"""Timestamps are coarse, so a file that has just changed could change again unnoticed."""


class _Versioned(msgspec.Struct):
    format: int


class _Checksum(msgspec.Struct):
    sha256: str
    stamp: tuple[int, int, int]
    read_at: float


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("MOTET_CACHE_DIR") or user_cache_path("motet"), name)


def sha256_of(path: Path) -> str:
    """That of a large file is remembered until the file changes, since a model takes seconds."""
    with path.open("rb") as file:
        status, now = os.fstat(file.fileno()), time.time()
        if status.st_size < _REMEMBERED_BYTES or now - status.st_ctime < _SETTLED_SECONDS:
            return hashlib.file_digest(file, "sha256").hexdigest()
        entry = cache_folder("checksums") / f"{status.st_dev}-{status.st_ino}"
        # Unlike the time of modification, no program can set the time of change.
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        with suppress(OSError, msgspec.DecodeError):
            known = msgspec.json.decode(entry.read_bytes(), type=_Checksum)
            if known.stamp == stamp and 0 <= now - known.read_at < _REMEMBERED_SECONDS:
                return known.sha256
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_bytes(msgspec.json.encode(_Checksum(digest, stamp, now)))
    return digest


def format_number(document: bytes | str) -> int:
    """The `format` field of a JSON document, which says how to read the rest."""
    return msgspec.json.decode(document, type=_Versioned).format
