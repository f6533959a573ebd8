"""A message of a program's interface, which may hold tags and placeholders.

The pipeline keeps ICU messages and named placeholders by itself.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TypeGuard

from motet_gateway.documents.accelerators import Label
from motet_gateway.documents.document import Segment
from motet_gateway.documents.inline import (
    Code,
    Piece,
    Role,
    nested_pairs,
    paired,
    role_of,
    written,
)

_ICU = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select)")
_ARGUMENT = re.compile(r"(\{code_\d+_\})")
_UNNAMED = re.compile(
    r"(?<![\d%])%[-+#0]?\d{0,3}(?:\.\d+)?(?:hh?|ll?|z)?[sdifuxXegcr@](?![a-z]{2})"
    r"|(?<!\{)\{(?:[:!][^{}]{1,20})?\}"
)
_CODE = re.compile(
    rf"(?P<unnamed>{_UNNAMED.pattern})"
    r"|(?P<block></?(?:br|p|div|ul|ol|li|h\d|table|t[rdh])\b[^<>]*>| \| )"
    r"|(?P<code><(?:code|kbd)>[^<>]*</(?:code|kbd)>)"
    r"|<(?P<slash>/?)(?P<name>[A-Za-z\d][\w:\-]*+)(?:\s[^<>]*)?(?<!/)>"
    # References to other messages in i18next and Vue, and a browser extension's placeholders.
    r"|\$t\([^()]{1,200}\)|@(?:\.[a-z]+)?:[\w.\-]*\w|\$[A-Za-z_]\w*\$"
)


class Message:
    """Unnamed placeholders, such as `%s`, are filled in order, so they must stay in order.

    If its translation moves them, the text between them is translated piece by piece.
    """

    def __init__(self, text: str) -> None:
        pieces = [text] if is_icu(text) else _pieces(text)
        self._whole = Label(pieces)
        self._order = _unnamed(pieces)
        stops = (Code(Role.BREAK, each.original) if _is_unnamed(each) else each for each in pieces)
        self._piecewise = Label([*stops] if len(self._order) > 1 else [])
        self.segments = [*self._whole.segments, *self._piecewise.segments]

    def translated(self, translations: Iterator[str]) -> str:
        whole = self._whole.translated(translations)
        piecewise = self._piecewise.translated(translations)
        if not piecewise or [*map(id, _unnamed(whole))] == [*map(id, self._order)]:
            return written(whole)
        return written(_spaced(piecewise))


class IcuMessage:
    """One with inline codes. They become arguments, since only plain text is read as ICU."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces
        parts = (
            each if isinstance(each, str) else f"{{code_{at}_}}" for at, each in enumerate(pieces)
        )
        self.segments = [Segment("".join(parts))]

    def translated(self, translations: Iterator[str]) -> list[Piece]:
        """Only atoms move. Tags fill the places of tags in their own order, and so stay nested."""
        tags = (each for each in self._pieces if role_of(each) not in (None, Role.ATOM))
        codes = {f"{{code_{at}_}}": each for at, each in enumerate(self._pieces) if role_of(each)}
        pieces = (codes.get(part, part) for part in _ARGUMENT.split(next(translations)))
        return [each if role_of(each) in (None, Role.ATOM) else next(tags, "") for each in pieces]


def is_icu(text: str) -> bool:
    return bool(_ICU.search(text))


class _Unnamed(Code):
    pass


def _is_unnamed(piece: Piece) -> TypeGuard[Code]:
    return isinstance(piece, _Unnamed)


def _unnamed(pieces: Sequence[Piece]) -> list[Code]:
    return [*filter(_is_unnamed, pieces)]


def _pieces(text: str) -> list[Piece]:
    pieces: list[Piece] = []
    tags, done = [], 0
    for code in _CODE.finditer(text):
        make = _Unnamed if code["unnamed"] else Code
        pieces += (
            text[done : code.start()],
            make(Role.BREAK if code["block"] else Role.ATOM, code[0]),
        )
        if code["name"]:
            tags.append((len(pieces) - 1, code["name"], bool(code["slash"])))
        done = code.end()
    return paired([*pieces, text[done:]], nested_pairs(tags))


def _spaced(pieces: list[Piece]) -> Iterator[Piece]:
    """With a space between a word and a placeholder, which a Chinese source did not have."""
    is_stop = [isinstance(each, Code) and _UNNAMED.match(each.original) for each in pieces]
    for piece, before, after in zip(pieces, [None, *is_stop], [*is_stop[1:], None], strict=False):
        if isinstance(piece, str):
            piece = re.sub(r"^(?=[A-Za-z])", " ", piece) if before else piece
            piece = re.sub(r"(?<=[A-Za-z])$", " ", piece) if after else piece
        yield piece
