"""Takes the markup out of HTML and Markdown, so that sentences can be read across it."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from motet_shared.documents import Element
from motet_shared.text.spans import Found
from motet_shared.text.tags import Piece, Role, read_html

_HTML_SPACE = " \t\n\r\f"
_SPACES = re.compile(f"[{_HTML_SPACE}]+")
_EMPHASIS = re.compile(
    r"`[^`\n]{1,200}`|(?<![!#-&)-Z\\-~])(\*{1,3}|~~)(?=[^\W_])([^*~`\n\r\t]{1,500})(?<=\S)\1"
    r"(?![*~A-Za-z\d])"
)


class Passage(NamedTuple):
    """Text, and the markup that stood in it."""

    text: str
    elements: Sequence[Element] = ()
    """Over characters of the text."""
    atoms: Sequence[Found] = ()
    """Markup that moves as one word, such as an image."""


def markdown_passage(text: str) -> Passage:
    """Without the marks of `**bold**`, `*italics*` and `~~deletions~~`."""
    pieces: list[str] = []
    elements = []
    done = removed = 0
    for match in _EMPHASIS.finditer(text) if "*" in text or "~~" in text else ():
        if mark := match[1]:
            pieces += text[done : match.start()], match[2]
            start = match.start() - removed
            elements.append(Element(mark, mark, start, start + len(match[2])))
            done, removed = match.end(), removed + 2 * len(mark)
    return Passage("".join(pieces) + text[done:], elements)


def html_passages(source: str) -> Iterator[str | Passage]:
    """In order: HTML to leave as it is, and the passages between."""
    run: list[Piece] = []
    for piece in [*read_html(source), Piece(Role.BREAK, "")]:
        if piece.role is not Role.BREAK:
            run.append(piece)
            continue
        raw = "".join(one.raw for one in run)
        if any(one.role is Role.TEXT and _has_words(one.raw) for one in run):
            yield raw[: len(raw) - len(raw.lstrip(_HTML_SPACE))]
            yield _passage(run)
            raw = raw[len(raw.rstrip(_HTML_SPACE)) :]
        yield raw + piece.raw
        run = []


def visible_text(source: str) -> str:
    """What there is to translate in some HTML."""
    return "\n".join(part.text for part in html_passages(source) if isinstance(part, Passage))


def escape(text: str) -> str:
    return html.escape(text, quote=False).replace("\xa0", "&nbsp;")


def _has_words(raw: str) -> bool:
    return any(map(str.isalnum, html.unescape(raw)))


def _passage(run: Sequence[Piece]) -> Passage:
    texts: list[str] = []
    elements: list[Element] = []
    atoms = []
    opened: list[int] = []
    length, follows_space = 0, True
    for role, raw in run:
        text = ""
        if role is Role.TEXT:
            text = _SPACES.sub(" ", html.unescape(raw)).removeprefix(" " * follows_space)
        elif role is Role.ATOM:
            text = "\0"
            atoms.append(Found(length, length + 1, "name", raw))
        elif role is Role.OPENING:
            elements.append(Element(raw, "", length, length, len(opened)))
            opened.append(len(elements) - 1)
        else:
            index = opened.pop()
            elements[index] = elements[index]._replace(closing=raw, end=length)
        texts.append(text)
        length += len(text)
        follows_space = text.endswith(" ") if text else follows_space
    return Passage("".join(texts).rstrip(" "), elements, atoms)
