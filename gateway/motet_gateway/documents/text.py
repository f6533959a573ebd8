"""Plain text, and the lines of any text file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import east_asian_width

from motet_gateway.documents.document import BOM, Document, Edit, Segment, SourceFile, edited
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.text.markup.markdown_blocks import verbatim_ranges

_LINE_END = re.compile(r"(\r{1,2}\n|[\r\n])")


class Line(NamedTuple):
    start: int
    text: str
    ending: str

    @property
    def stop(self) -> int:
        return self.start + len(self.text)


def read(file: SourceFile) -> Document:
    text = file.text()
    mark = len(text) - len(text.removeprefix(BOM))
    code = [mark + edge for edges in verbatim_ranges(text[mark:]) for edge in edges]
    filled = (line for line in split_lines(text) if line.text.strip())
    lines = [line for line in filled if bisect_right(code, line.start) % 2 == 0]

    def write(translations: Iterator[str]) -> bytes:
        return edited(text, (Edit(line.start, line.stop, next(translations)) for line in lines))

    return Document([Segment(line.text) for line in lines], write)


def split_lines(text: str) -> list[Line]:
    """The lines after any byte order mark."""
    start = int(text.startswith(BOM))
    parts, lines = _LINE_END.split(text[start:]), []
    for line, ending in zip(parts[::2], [*parts[1::2], ""], strict=True):
        stop_if_cancelled()
        lines.append(Line(start, line, ending))
        start += len(line) + len(ending)
    return lines


def is_unspaced(character: str) -> bool:
    """Whether it is of a script that has no spaces between words."""
    is_wide = character >= "\u2e80" and east_asian_width(character) in "WF"
    return (
        is_wide and not "가" <= character <= "힣" and not "\U0001f000" <= character < "\U00020000"
    )


def space_between(text: str, following: str) -> str:
    """What joins two lines of one sentence."""
    return "" if all(map(is_unspaced, text[-1:] + following[:1])) else " "


def columns(text: str) -> int:
    return sum(1 + (east_asian_width(each) in "WF") for each in text)
