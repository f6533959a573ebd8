"""Reading a stream in batches of whatever lines have arrived."""

import os
from collections.abc import Iterator

from motet_shared.errors import InputError

MAX_LINE_BYTES = 1 << 20
_READ_BYTES = 1 << 16


def line_batches(descriptor: int) -> Iterator[list[str]]:
    """UTF-8 lines without their ends: many at a time from a file, one by one from a keyboard.

    The lines before a bad one are given before it is reported.
    """
    number = 0
    for batch in _byte_lines(descriptor):
        lines = []
        for line in batch:
            number += 1
            try:
                lines.append(_text(line, number))
            except InputError:
                yield lines
                raise
        yield lines


def _byte_lines(descriptor: int) -> Iterator[list[bytes]]:
    unfinished = b""
    while len(unfinished) <= MAX_LINE_BYTES and (chunk := os.read(descriptor, _READ_BYTES)):
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        if lines:
            yield lines
    if unfinished:
        yield [unfinished]


def _text(line: bytes, number: int) -> str:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"line {number} is over 1 MiB long: break it into shorter lines")
    if b"\0" in line:
        raise InputError(f"line {number} holds a NUL byte, as UTF-16 does: save it as UTF-8")
    try:
        return line.decode("utf-8-sig").removesuffix("\r")
    except UnicodeDecodeError:
        raise InputError(f"line {number} is not UTF-8: save the input as UTF-8") from None
