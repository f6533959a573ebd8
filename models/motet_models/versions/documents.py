"""Reads and replaces the small JSON documents that lie beside the versions."""

import os
from pathlib import Path
from typing import TypeVar

import msgspec

from motet_shared.errors import ModelError
from motet_shared.files import format_number

Document = TypeVar("Document")


def read_document(path: Path, kind: type[Document], newest_format: int) -> Document | None:
    """None if there is no such file."""
    try:
        content = path.read_bytes()
        if (found := format_number(content)) > newest_format:
            raise ModelError(
                f"{path} has format {found}, and this Motet reads up to {newest_format}: "
                "upgrade Motet"
            )
        return msgspec.json.decode(content, type=kind)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, RecursionError) as error:
        raise ModelError(f"{path} cannot be read ({error}): restore it or delete it") from None


def write_document(path: Path, document: object) -> None:
    replace_file(path, msgspec.json.format(msgspec.json.encode(document)))


def replace_file(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, even after a crash."""
    staged = path.with_name(f".{path.name}")
    with staged.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    staged.replace(path)
