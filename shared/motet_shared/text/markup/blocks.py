"""Separates HTML and Markdown markup from text, so that sentences can run across inline tags."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from motet_shared.documents import InlineElement, Markup
from motet_shared.text.markup.entities import unescape
from motet_shared.text.markup.html import tokenise_html
from motet_shared.text.markup.tokens import MarkupToken, TokenKind
from motet_shared.text.markup.xml import tokenise_xml
from motet_shared.text.spans import TextSpan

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


def tokenise(source: str, markup: Markup) -> list[MarkupToken]:
    """The last token is a BREAK."""
    if markup.format == "text":
        return [MarkupToken(TokenKind.TEXT, source), MarkupToken(TokenKind.BREAK, "")]
    if markup.format == "html":
        return tokenise_html(source, markup.ignore_tags)
    return tokenise_xml(source, markup)


def text_blocks(source: str, markup: Markup) -> Iterator[str | TextBlock]:
    """Yields, in order, markup to leave as it is and the text blocks between."""
    if markup.format == "text":
        yield markdown_block(source)
        return
    run: list[MarkupToken] = []
    for token in tokenise(source, markup):
        if token.kind is not TokenKind.BREAK:
            run.append(token)
            continue
        raw = "".join(one.raw for one in run)
        if any(one.kind is TokenKind.TEXT and _has_words(one.raw) for one in run):
            yield raw[: len(raw) - len(raw.lstrip(_HTML_SPACE))]
            yield _text_block(run, markup.format == "html" or markup.joins_lines)
            raw = raw[len(raw.rstrip(_HTML_SPACE)) :]
        yield raw + token.raw
        run = []


def visible_text(source: str, markup: Markup) -> str:
    """The translatable text of a marked-up one."""
    parts = text_blocks(source, markup)
    return "\n".join(part.text for part in parts if isinstance(part, TextBlock))


def _has_words(raw: str) -> bool:
    return any(map(str.isalnum, unescape(raw)))


def _text_block(run: Sequence[MarkupToken], joins_lines: bool) -> TextBlock:
    texts: list[str] = []
    elements: list[InlineElement] = []
    atoms = []
    opened: list[int] = []
    length, follows_space = 0, True
    for kind, raw, _ in run:
        text = ""
        if kind is TokenKind.TEXT:
            text = unescape(raw if length else raw.lstrip(_HTML_SPACE))
            if joins_lines:
                text = _SPACES.sub(" ", text).removeprefix(" " * follows_space)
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
    return TextBlock("".join(texts).rstrip(_HTML_SPACE), elements, atoms)
