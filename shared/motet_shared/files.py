"""What Motet's stored files have in common: a cache folder, checksums and format numbers."""

import hashlib
import os
from pathlib import Path

import msgspec
from platformdirs import user_cache_path


class _Versioned(msgspec.Struct):
    format: int


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("MOTET_CACHE_DIR") or user_cache_path("motet"), name)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def format_number(document: bytes | str) -> int:
    """The `format` field of a JSON document, which says how to read the rest."""
    return msgspec.json.decode(document, type=_Versioned).format
