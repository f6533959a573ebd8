"""The lines of a text file, which may be compressed."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path

from motet_shared.errors import InputError
from motet_shared.text.decoding import UTF_8 as UTF_8
from motet_shared.text.decoding import decode_text

DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
}


def read_bytes(path: Path | str) -> bytes:
    path = Path(path).expanduser()
    try:
        return DECOMPRESSORS.get(path.suffix.lower(), bytes)(path.read_bytes())
    except (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', '') or error}") from None


def read_lines(path: Path | str, encoding: str = UTF_8) -> list[str]:
    return decode_lines(read_bytes(path), str(path), encoding)


def decode_lines(content: bytes, name: str, encoding: str = UTF_8) -> list[str]:
    """LF or CRLF ends a line, or CR if there is no LF. A stray break would misalign a corpus."""
    text = decode_text(content, name, encoding).removeprefix("\ufeff")
    lines = text.replace("\r\n", "\n").split("\n" if "\n" in text else "\r")
    return lines if lines[-1] else lines[:-1]
