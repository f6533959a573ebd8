"""The lines of a text file."""

from pathlib import Path

from motet_shared.errors import InputError


def read_lines(path: Path | str) -> list[str]:
    try:
        content = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return decode_lines(content, str(path))


def decode_lines(content: bytes, name: str) -> list[str]:
    """Only LF or CRLF ends a line: any other break inside one would misalign a corpus."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}, is not UTF-8: save the file as UTF-8 text"
        ) from None
    if "\0" in text:
        raise InputError(f"{name} holds NUL bytes: save the file as UTF-8 text")
    if "\n" not in text and "\r" in text.rstrip():
        raise InputError(f"{name} ends its lines with CR alone: save it with LF or CRLF line ends")
    lines = text.replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]
