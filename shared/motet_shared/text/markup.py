"""Separates HTML and Markdown markup from text, so that sentences can run across inline tags."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from motet_shared.documents import InlineElement
from motet_shared.text.spans import TextSpan
from motet_shared.text.tags import HtmlToken, TokenKind, tokenise_html

_HTML_SPACE = " \t\n\r\f"
_SPACES = re.compile(f"[{_HTML_SPACE}]+")
_EMPHASIS = re.compile(
    r"`[^`\n]{1,200}`|(?<![!#-&)-Z\\-~])(\*{1,3}|~~)(?=[^\W_])([^*~`\n\r\t]{1,500})(?<=\S)\1"
    r"(?![*~A-Za-z\d])"
)


class TextBlock(NamedTuple):
    """A run of plain text, and the inline markup that was taken out of it."""

    text: str
    elements: Sequence[InlineElement] = ()
    """With offsets in characters."""
    atoms: Sequence[TextSpan] = ()
    """Markup that moves as one word, such as an image."""


def markdown_block(text: str) -> TextBlock:
    """Takes out the markup of `**bold**`, `*italics*` and `~~deletions~~`."""
    parts: list[str] = []
    elements = []
    done = removed = 0
    for match in _EMPHASIS.finditer(text) if "*" in text or "~~" in text else ():
        if mark := match[1]:
            parts += text[done : match.start()], match[2]
            start = match.start() - removed
            elements.append(InlineElement(mark, mark, start, start + len(match[2])))
            done, removed = match.end(), removed + 2 * len(mark)
    return TextBlock("".join(parts) + text[done:], elements)


def html_blocks(source: str) -> Iterator[str | TextBlock]:
    """Yields, in order, HTML to leave as it is and the text blocks between."""
    run: list[HtmlToken] = []
    for token in [*tokenise_html(source), HtmlToken(TokenKind.BREAK, "")]:
        if token.kind is not TokenKind.BREAK:
            run.append(token)
            continue
        raw = "".join(one.raw for one in run)
        if any(one.kind is TokenKind.TEXT and _has_words(one.raw) for one in run):
            yield raw[: len(raw) - len(raw.lstrip(_HTML_SPACE))]
            yield _text_block(run)
            raw = raw[len(raw.rstrip(_HTML_SPACE)) :]
        yield raw + token.raw
        run = []


def visible_text(source: str) -> str:
    """The translatable text of some HTML."""
    return "\n".join(part.text for part in html_blocks(source) if isinstance(part, TextBlock))


def escape(text: str) -> str:
    return html.escape(text, quote=False).replace("\xa0", "&nbsp;")


def _has_words(raw: str) -> bool:
    return any(map(str.isalnum, html.unescape(raw)))


def _text_block(run: Sequence[HtmlToken]) -> TextBlock:
    texts: list[str] = []
    elements: list[InlineElement] = []
    atoms = []
    opened: list[int] = []
    length, follows_space = 0, True
    for kind, raw in run:
        text = ""
        if kind is TokenKind.TEXT:
            text = _SPACES.sub(" ", html.unescape(raw)).removeprefix(" " * follows_space)
        elif kind is TokenKind.ATOM:
            text = "\0"
            atoms.append(TextSpan(length, length + 1, "name", raw))
        elif kind is TokenKind.OPENING:
            elements.append(InlineElement(raw, "", length, length, len(opened)))
            opened.append(len(elements) - 1)
        else:
            index = opened.pop()
            elements[index] = elements[index]._replace(closing=raw, end=length)
        texts.append(text)
        length += len(text)
        follows_space = text.endswith(" ") if text else follows_space
    return TextBlock("".join(texts).rstrip(" "), elements, atoms)
