"""Markdown. Its prose is rewritten in place, and code, front matter and all marks stay."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from markdown_it.token import Token

from motet_gateway.documents.document import Document, Edit, Segment, SourceFile, edited
from motet_gateway.documents.markdown.parser import PARSER
from motet_gateway.documents.markdown.spans import Span
from motet_gateway.documents.text import Line, split_lines

_TOML_FRONT_MATTER = re.compile(r"\+\+\+ *\n.*?\n\+\+\+ *(?=\n|$)", re.DOTALL)


class _Place(NamedTuple):
    start: int
    end: int
    line_start: str = "\n"
    """A line end, and the marks or indentation of the blocks that the next line is in."""
    is_cell: bool = False

    def edit(self, text: str) -> Edit:
        text = text.replace("|", r"\|") if self.is_cell else text
        return Edit(self.start, self.end, text.replace("\n", self.line_start))


def read(file: SourceFile) -> Document:
    text = file.text()
    lines = split_lines(text)
    source = "\n".join(line.text for line in lines)
    if front_matter := _TOML_FRONT_MATTER.match(source):
        source = "\n" * front_matter[0].count("\n") + source[front_matter.end() :]
    found: dict[str, Any] = {"references": {}}
    segments: list[Segment] = []
    blocks: list[tuple[_Place, Callable[[Iterator[str]], str]]] = []
    for token, place in _placed(PARSER.parse(source, found), lines):
        if token.type == "html_block":
            segments.append(Segment(token.content.strip(), is_html=True))
            blocks.append((place, next))
        elif (span := Span(token, found["references"])).text.segments:
            segments += span.text.segments
            blocks.append((place, span.translated))

    def write(translations: Iterator[str]) -> bytes:
        return edited(text, (place.edit(translated(translations)) for place, translated in blocks))

    return Document(segments, write)


def _placed(tokens: Sequence[Token], lines: Sequence[Line]) -> Iterator[tuple[Token, _Place]]:
    """The tokens that hold text, with their places. markdown-it gives only their lines."""
    column = 0
    for opener, token in zip([None, *tokens], tokens, strict=False):
        column *= token.type != "tr_open"
        if token.type not in ("inline", "html_block") or not (token.map and token.content.strip()):
            continue
        first = lines[token.map[0]]
        if opener and opener.type in ("th_open", "td_open"):
            cell = token.content.replace("|", r"\|")
            start = first.text.index(cell, column)
            column = start + len(cell)
            yield token, _Place(first.start + start, first.start + column, is_cell=True)
            continue
        rows = token.content.rstrip(" \t\n").split("\n")
        own = lines[token.map[0] : token.map[0] + len(rows)]
        head, tail = rows[0].strip(" \t"), rows[-1].strip(" \t")
        start = first.start + first.text.rindex(head)
        end = own[-1].start + own[-1].text.rindex(tail) + len(tail)
        yield token, _Place(start, end, first.ending + _prefix(rows[1:], own[1:]))


def _prefix(rows: Sequence[str], lines: Sequence[Line]) -> str:
    """The longest of what the lines have before their rows of content."""
    prefixes = (
        line.text[: max(len(line.text.rstrip()) - len(row.rstrip()), 0)]
        for row, line in zip(rows, lines, strict=True)
    )
    return max(prefixes, key=len, default="")
