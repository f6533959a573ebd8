"""The content of a paragraph, a heading or a cell, with its inline markup as codes."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it.token import Token

from motet_gateway.documents.inline import (
    Code,
    InlineText,
    Piece,
    Role,
    merged,
    nested_pairs,
    paired,
    role_of,
    written,
)
from motet_gateway.documents.markdown.parser import PARSER
from motet_gateway.documents.text import space_between
from motet_shared.text.punctuation import SENTENCE_ENDS

_TEXTS = ("text", "text_special")
_EMPHASIS = {"*": "em", "_": "em", "**": "strong", "__": "strong", "~~": "s"}
_LINE_ENDS = SENTENCE_ENDS | {":", "："}
_TAG = re.compile(r"<(/?)([A-Za-z][\w\-]*)")
_SPECIAL = re.compile(r"[\\*_`\[\]<&~$#{]|!$")
_BLOCK_START = re.compile(r"^(\d*)([-+=>:|]|(?<=\d)[.)](?!\d))")
_PROSE = re.compile(r"[^\W\d_][^\\*_`\[\]<&~$#{\n]*")


class Span:
    def __init__(self, token: Token, references: dict[str, Any]) -> None:
        self._tokens, self._references = token.children or [], references
        self._escapes = {
            each.content: each.markup for each in self._tokens if each.type == "text_special"
        }
        self.text = InlineText(_pieces(self._tokens))

    def translated(self, translations: Iterator[str]) -> str:
        """The plainest spelling in which a parser finds the structure of the source."""
        pieces = self.text.translated(translations)
        plain = written(self._escaped(each) if isinstance(each, str) else each for each in pieces)
        if _PROSE.fullmatch(plain) or self._has_structure(plain):
            return plain
        if self._has_structure(padded := "".join(_unambiguous(pieces))):
            return padded
        return "".join(_unambiguous([*map(_as_html, pieces)]))

    def _escaped(self, text: str) -> str:
        """With the marks escaped as the source had them."""
        text = _SPECIAL.sub(lambda mark: self._escapes.get(mark[0], mark[0]), text)
        return text.replace("\xa0", "&nbsp;")

    def _has_structure(self, text: str) -> bool:
        blocks = PARSER.parse(text, {"references": ChainMap({}, self._references)})
        is_one = [each.type for each in blocks] == ["paragraph_open", "inline", "paragraph_close"]
        return is_one and _structure(blocks[1].children or []) == _structure(self._tokens)


def _structure(tokens: Sequence[Token]) -> Counter[str]:
    return Counter(each.type for each in tokens if each.type not in (*_TEXTS, "softbreak"))


def _pieces(tokens: Sequence[Token]) -> list[Piece]:
    pieces: list[Piece] = []
    tags = []
    remaining = enumerate(tokens)
    for at, token in remaining:
        raw = token.meta.get("written", token.markup)
        if token.type in _TEXTS:
            pieces.append(token.content.replace("\n", " "))
        elif token.type == "softbreak":
            pieces.append(_soft_break(tokens, at))
        elif token.type == "hardbreak":
            pieces.append(Code(Role.BREAK, "\\\n" if raw else "  \n"))
        elif token.info == "auto":
            closing = next(each for _, each in remaining if each.nesting)
            pieces.append(Code(Role.ATOM, closing.meta["written"]))
        elif token.type == "image" and token.content:
            pieces += Code(Role.BREAK, "!["), *_pieces(token.children or []), Code(Role.BREAK, raw)
        elif token.type == "image":
            pieces.append(Code(Role.ATOM, f"![{raw}"))
        elif token.nesting:
            tags.append((len(pieces), f"markdown {token.tag}", token.nesting < 0))
            pieces.append(Code(Role.BREAK, "[" if token.type == "link_open" else raw))
        elif token.type == "html_inline" and not raw.lower().startswith("<img"):
            if tag := _TAG.match(raw):
                tags.append((len(pieces), tag[2].lower(), bool(tag[1])))
            pieces.append(Code(Role.BREAK, raw))
        else:
            follows_end = at and tokens[at - 1].content[-1:] in SENTENCE_ENDS
            is_break = token.type == "directive" or (token.type == "footnote_mark" and follows_end)
            pieces.append(Code(Role.BREAK if is_break else Role.ATOM, raw))
    return paired(pieces, nested_pairs(tags))


def _soft_break(tokens: Sequence[Token], at: int) -> Piece:
    """A line end stays, unless it wraps a sentence."""
    before, after = (
        next((tokens[place] for place in places if _is_seen(tokens[place])), tokens[at])
        for places in (range(at - 1, -1, -1), range(at + 1, len(tokens)))
    )
    is_apart = {before.type, after.type} & {"directive", "image", "html_inline", "softbreak"}
    first = next((each for each in tokens[at + 1 : at + 3] if each.content or each.nesting), after)
    starts_label = first.type == "strong_open" and not after.content[:1].islower()
    if is_apart or starts_label or before.content[-1:] in _LINE_ENDS:
        return Code(Role.BREAK, "\n")
    return space_between(before.content, after.content)


def _is_seen(token: Token) -> bool:
    return not token.nesting and (bool(token.content) or token.type not in _TEXTS)


def _as_html(piece: Piece) -> Piece:
    """Emphasis that is nested in its own kind cannot always be written with marks."""
    if isinstance(piece, str) or piece.original not in _EMPHASIS:
        return piece
    slash = "/" * (piece.role is Role.CLOSING)
    return piece._replace(original=f"<{slash}{_EMPHASIS[piece.original]}>")


def _unambiguous(given: Sequence[Piece]) -> Iterator[str]:
    """Emphasis needs a space outside a mark within it, and `_` would need one always."""
    pieces = merged(given)
    for before, piece, after in zip(["\n", *pieces], pieces, [*pieces[1:], "\n"], strict=False):
        if isinstance(piece, str):
            text = _SPECIAL.sub(r"\\\g<0>", piece).replace("\xa0", "&nbsp;")
            yield _BLOCK_START.sub(r"\1\\\2", text) if written([before]).endswith("\n") else text
        elif piece.original in _EMPHASIS and piece.role is Role.OPENING:
            yield " " * _needs_space(piece, before, after, -1) + piece.original.replace("_", "*")
        elif piece.original in _EMPHASIS and piece.role is Role.CLOSING:
            yield piece.original.replace("_", "*") + " " * _needs_space(piece, after, before, 0)
        else:
            joins_code = piece.original.startswith("`") and role_of(before) is Role.ATOM
            yield " " * joins_code + piece.original


def _needs_space(code: Code, outside: Piece, inside: Piece, edge: int) -> bool:
    """`edge` is the index of the outside piece's character that touches the code."""
    if role_of(outside) is code.role or written([outside])[edge].isspace():
        return False
    return not (isinstance(outside, str) and written([inside])[-1 - edge].isalnum())
