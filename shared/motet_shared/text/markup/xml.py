"""A lossless XML tokeniser that finds which tags split sentences, as DeepL documents it.

It takes fragments and ill-formed text, and expands no entity that a document declares.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from motet_shared.documents import Markup
from motet_shared.text.markup.entities import CDATA_END
from motet_shared.text.markup.html import tokenise_html
from motet_shared.text.markup.plain import tokenise_plain
from motet_shared.text.markup.tokens import InnerText, MarkupToken, TokenKind, pair_tags

# An unclosed construct runs to the end, which keeps the search linear.
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:\?>|\Z)"
    r"|<![^\[>]*+(?:\[.*?(?:\]\s*+(?=>)|\Z))?>?"
    r"""|<(?P<slash>/?)(?P<name>[^\W\d][^\s/<>]*+)(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+>"""
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?P<entity>[^\W\d][\w.:\-]*+|#[0-9]++|#x[0-9a-fA-F]++);",
    re.DOTALL,
)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w++;)")
_NOT_TRANSLATED = re.compile(r"""[\s:]translate\s*+=\s*+["']no["']""")
_CDATA_START = "<![CDATA["
_LONGEST_REFERENCE = 9


@dataclass
class _Element:
    """An element, or the whole text."""

    start: int
    """The index of its start tag."""
    parent: "_Element | None"
    end: int | None = None
    has_text: bool = False
    children: int = 0
    is_inline: bool = False


def tokenise_xml(source: str, markup: Markup) -> list[MarkupToken]:
    tokens = [*_scan(source)]
    skipped_to = -1
    for element in _elements(tokens):
        start, end, tag = element.start, element.end, tokens[element.start]
        if end is None or start < skipped_to:
            continue
        element.is_inline = _is_inline(tag.name, element, markup)
        if tag.name in markup.ignore_tags or _NOT_TRANSLATED.search(tag.raw):
            raw, skipped_to = "".join(one.raw for one in tokens[start : end + 1]), end
            tokens[start : end + 1] = [MarkupToken(TokenKind.TEXT, "")] * (end + 1 - start)
            tokens[start] = MarkupToken(TokenKind.ATOM, raw, tag.name)
        if not element.is_inline:
            for at in start, end:
                tokens[at] = tokens[at]._replace(kind=TokenKind.BREAK)
    return pair_tags(token for token in tokens if token.raw)


def _is_inline(name: str, element: _Element, markup: Markup) -> bool:
    """Tags amid text are part of its sentences. The others give the document's outline."""
    if name in markup.splitting_tags:
        return False
    if name in markup.non_splitting_tags or not markup.outline_detection:
        return True
    parent = element.parent
    return bool(parent and (parent.has_text or (parent.is_inline and parent.children == 1)))


def _elements(tokens: list[MarkupToken]) -> list[_Element]:
    """The elements in the order in which they open."""
    elements, current = [], _Element(-1, None)
    for at, token in enumerate(tokens):
        if token.kind is TokenKind.TEXT:
            current.has_text |= bool(token.raw.strip())
        elif token.kind is TokenKind.CLOSING:
            if current.parent and tokens[current.start].name == token.name:
                current.end, current = at, current.parent
        elif token.name:
            current.children += 1
            elements.append(_Element(at, current))
            if token.kind is TokenKind.OPENING:
                current = elements[-1]
            else:
                elements[-1].end = at
    return elements


def _scan(source: str) -> Iterator[MarkupToken]:
    done = 0
    for match in _MARKUP.finditer(source):
        raw, name = match[0], match["name"] or ""
        character = _character(match["entity"] or "")
        if character.isprintable() or character == "\xa0":
            continue
        if name and not raw.endswith("/>"):
            kind = TokenKind.CLOSING if match["slash"] else TokenKind.OPENING
        elif name or raw.startswith("<!--") or (match["entity"] and not character.isspace()):
            kind = TokenKind.ATOM
        else:
            kind = TokenKind.BREAK
        yield _text(source[done : match.start()])
        yield MarkupToken(kind, raw, name, _cdata_text(raw))
        done = match.end()
    yield _text(source[done:])


def _cdata_text(raw: str) -> list[InnerText]:
    """A CDATA section holds plain text or, as in a feed, HTML."""
    if not (raw.startswith(_CDATA_START) and raw.endswith(CDATA_END)):
        return []
    start, end = len(_CDATA_START), len(raw) - len(CDATA_END)
    text = raw[start:end]
    if "</" in text or "/>" in text:
        return [InnerText(start, end, tokenise_html(text), Markup("html"), CDATA_END)]
    return [InnerText(start, end, tokenise_plain(text), delimiter=CDATA_END)]


def _text(raw: str) -> MarkupToken:
    """A bare ampersand is escaped, or HTML's rules would read `&copy=2` as a reference."""
    return MarkupToken(TokenKind.TEXT, _BARE_AMPERSAND.sub("&amp;", raw))


def _character(entity: str) -> str:
    """The character that a numeric reference names, or else NUL."""
    if not entity.startswith("#") or len(entity) > _LONGEST_REFERENCE:
        return "\0"
    point = int(entity[2:], 16) if entity[1] == "x" else int(entity[1:])
    return chr(point) if point <= 0x10FFFF else "\0"
