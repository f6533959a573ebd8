"""Turns a file's bytes into text."""

from motet_shared.errors import InputError

UTF_8 = "utf-8"


def decode_text(content: bytes, name: str, encoding: str = UTF_8) -> str:
    remedy = "save the file as UTF-8 text, or name its encoding with --encoding"
    try:
        text = content.decode(encoding)
    except LookupError:
        raise InputError(f"there is no encoding {encoding!r}: give one such as gb18030") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}, is not {encoding.upper()}: {remedy}") from None
    if "\0" in text:
        raise InputError(f"{name} holds NUL bytes, as UTF-16 does: {remedy}")
    return text
