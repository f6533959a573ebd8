"""A lossless HTML tokeniser that classifies each token by its effect on a sentence.

`html.parser` gives neither end tags as they were written nor offsets, so it cannot do this.
"""

import re
from collections.abc import Container, Iterator

from motet_shared.text.markup.tokens import MarkupToken, TokenKind, pair_tags


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _names(
    "address article aside base blockquote body br button caption col colgroup dd details dialog "
    "div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe "
    "legend li link main menu meta nav noscript ol optgroup option p pre script section select "
    "style summary table tbody td template textarea tfoot th thead title tr ul"
)
_VOID = _names("area base br col embed hr img input link meta source track wbr")
_CODE = _names("code kbd math pre samp svg tt var")
_ENDED_BY_SIBLING = _names("dd dt li option p td th tr")

# An unclosed construct runs to the end, as in a browser, which keeps the search linear.
_ATTRIBUTES = r"""(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+"""
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<[!?][^>]*+>?"
    rf"|<(?P<raw>script|style|textarea)(?=[\s/>]){_ATTRIBUTES}.*?(?:</(?P=raw)\s*>|\Z)"
    rf"|<(?P<slash>/?)(?P<name>[a-z][^\s/>]*+)(?P<attributes>{_ATTRIBUTES})(?P<end>>?)",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+("[^"]*"|'[^']*'|\S*))?""")


def tokenise_html(source: str, ignored: Container[str] = ()) -> list[MarkupToken]:
    return pair_tags(_scan(source, ignored))


def _scan(source: str, ignored: Container[str]) -> Iterator[MarkupToken]:
    done = 0
    while tag := _MARKUP.search(source, done):
        if tag.start() > done:
            yield MarkupToken(TokenKind.TEXT, source[done : tag.start()])
        name, done = (tag["name"] or "").lower(), tag.end()
        if not tag["end"]:
            is_comment = tag[0].startswith("<!--") and tag[0].endswith("-->")
            kind = TokenKind.ATOM if is_comment else TokenKind.BREAK
        elif tag["slash"]:
            kind = TokenKind.CLOSING
        elif _is_empty(tag):
            kind = TokenKind.ATOM
        elif name in _CODE or name in ignored or _forbids_translation(tag["attributes"]):
            done, is_closed = _element_end(source, name, done)
            kind = TokenKind.ATOM if is_closed else TokenKind.BREAK
        else:
            kind = TokenKind.OPENING
        kind = TokenKind.BREAK if name in _BLOCKS else kind
        yield MarkupToken(kind, source[tag.start() : done], name)
    yield MarkupToken(TokenKind.TEXT, source[done:])


def _is_empty(tag: re.Match[str]) -> bool:
    return tag["name"].lower() in _VOID or bool(re.search(r"""(^|["'\s])/$""", tag["attributes"]))


def _forbids_translation(attributes: str) -> bool:
    values = {key: value.strip("\"'") for key, value in _ATTRIBUTE.findall(attributes.lower())}
    return values.get("translate") == "no" or "notranslate" in values.get("class", "").split()


def _element_end(source: str, name: str, start: int) -> tuple[int, bool]:
    """Where the element that is open at `start` ends, and whether with its own end tag."""
    depths = {name: 1}
    for tag in _MARKUP.finditer(source, start):
        inner = (tag["name"] or "").lower()
        if not inner or _is_empty(tag):
            continue
        is_sibling = inner == name and name in _ENDED_BY_SIBLING and sum(depths.values()) == 1
        if not depths.get(inner) if tag["slash"] else is_sibling:
            return tag.start(), False
        depths[inner] = depths.get(inner, 0) + (-1 if tag["slash"] else 1)
        if not depths[name]:
            return tag.end(), True
    return len(source), False
