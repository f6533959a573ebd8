"""The tokens of a marked-up text, classified by their effect on a sentence."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from motet_shared.cancellation import stop_if_cancelled
from motet_shared.documents import PLAIN_TEXT, Markup
from motet_shared.text.markup.entities import unescape
from motet_shared.text.spans import NAME

MAX_DEPTH = 40
"""Inline tags that are nested more deeply end a sentence."""


class TokenKind(Enum):
    TEXT = auto()
    OPENING = auto()
    """Inline markup. Its CLOSING follows, well nested, before any BREAK."""
    CLOSING = auto()
    ATOM = auto()
    """Moves within a sentence like a word, and is not translated."""
    BREAK = auto()
    """Ends a sentence, and is not translated."""


class InnerText(NamedTuple):
    """Characters `start:end` of a token that are a text of their own, such as an image's `alt`."""

    start: int
    end: int
    tokens: "Sequence[MarkupToken]"
    markup: Markup = PLAIN_TEXT
    delimiter: str = ""
    """As in `Inset`."""
    continues: bool = False
    """Whether it stands in the middle of a sentence."""


class MarkupToken(NamedTuple):
    kind: TokenKind
    raw: str
    name: str = ""
    """A tag's name."""
    inner: Sequence[InnerText] = ()
    span_kind: str = NAME
    """The kind of span that an ATOM becomes."""


def pair_tags(scanned: Iterable[MarkupToken]) -> list[MarkupToken]:
    """Makes a BREAK of each tag that is not well nested, and an ATOM of each blank element."""
    tokens: list[MarkupToken] = []
    opened: list[int] = []
    for token in [*scanned, MarkupToken(TokenKind.BREAK, "")]:
        stop_if_cancelled()
        if token.kind is TokenKind.CLOSING and opened and tokens[opened[-1]].name == token.name:
            start = opened.pop()
            if all(_is_blank(tokens[at]) for at in range(start + 1, len(tokens))):
                raw = "".join(one.raw for one in tokens[start:]) + token.raw
                token = tokens[start]._replace(kind=TokenKind.ATOM, raw=raw)
                del tokens[start:]
        elif token.kind is TokenKind.OPENING and len(opened) < MAX_DEPTH:
            opened.append(len(tokens))
        elif token.kind not in (TokenKind.TEXT, TokenKind.ATOM):
            token = token._replace(kind=TokenKind.BREAK)
            for index in opened:
                tokens[index] = tokens[index]._replace(kind=TokenKind.BREAK)
            opened.clear()
        tokens.append(token)
    return tokens


def _is_blank(token: MarkupToken) -> bool:
    return token.kind is TokenKind.TEXT and not unescape(token.raw).strip()


def has_words(token: MarkupToken) -> bool:
    return token.kind is TokenKind.TEXT and any(map(str.isalnum, unescape(token.raw)))
