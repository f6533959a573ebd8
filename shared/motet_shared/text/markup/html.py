"""A lossless HTML tokeniser that classifies each token by its effect on a sentence.

`html.parser` gives neither end tags as they were written nor offsets, so it cannot do this.
"""

import re
from collections.abc import Container, Iterator

from motet_shared.cancellation import stop_if_cancelled
from motet_shared.text.markup.entities import UNQUOTED, unescape
from motet_shared.text.markup.html_names import ANNOTATIONS, BLOCKS, CODE, VOID, tag_names
from motet_shared.text.markup.plain import tokenise_plain
from motet_shared.text.markup.tokens import InnerText, MarkupToken, TokenKind, pair_tags

_ENDED_BY_SIBLING = tag_names("dd dt li option p td th tr")
_TEXT_ATTRIBUTES = tag_names("alt title placeholder label aria-label aria-description")
_BUTTONS = tag_names("button reset submit")
_TEXT_METADATA = tag_names("description og:title og:description twitter:title twitter:description")

# An unclosed construct runs to the end, as in a browser, which keeps the search linear.
_ATTRIBUTES = r"""(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+"""
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<[!?][^>]*+>?"
    rf"|<(?P<raw>script|style|textarea)(?=[\s/>])(?P<raw_attributes>{_ATTRIBUTES})"
    r".*?(?:</(?P=raw)\s*>|\Z)"
    rf"|<(?P<slash>/?)(?P<name>[a-z][^\s/>]*+)(?P<attributes>{_ATTRIBUTES})(?P<end>>?)",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+("[^"]*"|'[^']*'|\S*))?""")


def tokenise_html(source: str, ignored: Container[str] = ()) -> list[MarkupToken]:
    return pair_tags(_scan(source, ignored))


def _scan(source: str, ignored: Container[str]) -> Iterator[MarkupToken]:
    done = 0
    while tag := _MARKUP.search(source, done):
        stop_if_cancelled()
        if tag.start() > done:
            yield MarkupToken(TokenKind.TEXT, source[done : tag.start()])
        name, done = (tag["name"] or "").lower(), tag.end()
        values = _values(tag["attributes"] or tag["raw_attributes"] or "")
        is_kept = name in ignored or _forbids_translation(values)
        if not tag["end"]:
            is_comment = tag[0].startswith("<!--") and tag[0].endswith("-->")
            kind = TokenKind.ATOM if is_comment else TokenKind.BREAK
        elif tag["slash"]:
            kind = TokenKind.CLOSING
        elif _is_empty(tag):
            kind = TokenKind.ATOM
        elif is_kept or name in CODE or name in ANNOTATIONS:
            done, is_closed = _element_end(source, name, done)
            is_closed |= name in ANNOTATIONS and done < len(source)  # its end tag is optional
            kind = TokenKind.ATOM if is_closed else TokenKind.BREAK
        else:
            kind = TokenKind.OPENING
        kind = TokenKind.BREAK if name in BLOCKS else kind
        inner = () if is_kept or not values else [*_attribute_texts(tag, values)]
        yield MarkupToken(kind, source[tag.start() : done], name, inner)
    yield MarkupToken(TokenKind.TEXT, source[done:])


def _is_empty(tag: re.Match[str]) -> bool:
    return tag["name"].lower() in VOID or bool(re.search(r"""(^|["'\s])/$""", tag["attributes"]))


def _values(attributes: str) -> dict[str, str]:
    return {key: value.strip("\"'") for key, value in _ATTRIBUTE.findall(attributes.lower())}


def _forbids_translation(values: dict[str, str]) -> bool:
    return values.get("translate") == "no" or "notranslate" in values.get("class", "").split()


def _attribute_texts(tag: re.Match[str], values: dict[str, str]) -> Iterator[InnerText]:
    """The values that people read. A form sends a named button's, so that one stays."""
    wanted = _TEXT_ATTRIBUTES
    if values.get("type") in _BUTTONS and "name" not in values:
        wanted |= {"value"}
    if values.get("name", values.get("property")) in _TEXT_METADATA:
        wanted |= {"content"}
    attributes = tag.span("raw_attributes" if tag["raw"] else "attributes")
    for found in _ATTRIBUTE.finditer(tag.string, *attributes):
        if found[1].lower() in wanted and (value := found[2]):
            is_quoted = value[0] in "\"'" and value[1:].endswith(value[0])
            start, end = found.start(2) + is_quoted, found.end(2) - is_quoted
            if any(map(str.isalpha, text := unescape(tag.string[start:end]))):
                place = start - tag.start(), end - tag.start()
                delimiter = value[0] if is_quoted else UNQUOTED
                yield InnerText(*place, tokenise_plain(text), delimiter=delimiter)


def _element_end(source: str, name: str, start: int) -> tuple[int, bool]:
    """Where the element that is open at `start` ends, and whether with its own end tag."""
    depths, depth = {name: 1}, 1
    for tag in _MARKUP.finditer(source, start):
        inner = (tag["name"] or "").lower()
        if not inner or _is_empty(tag):
            continue
        is_sibling = inner == name and name in _ENDED_BY_SIBLING and depth == 1
        if not depths.get(inner) if tag["slash"] else is_sibling:
            return tag.start(), False
        change = -1 if tag["slash"] else 1
        depths[inner], depth = depths.get(inner, 0) + change, depth + change
        if not depths[name]:
            return tag.end(), True
    return len(source), False
