"""Text with inline codes, such as a format's tags, which follow their words in a translation.

The pipeline sees each code as an HTML placeholder, so it need not know the format.
"""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import Any, NamedTuple

from motet_gateway.documents.document import Segment
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.text.markup.entities import unescape

_PLACEHOLDER = re.compile(r"<(?:span|img|br) id=(\d+)>|</span>")
_LAYOUT = re.compile(r"([\t\n\r]\s*)")


class Role(Enum):
    OPENING = auto()
    """Its CLOSING follows, well nested."""
    CLOSING = auto()
    ATOM = auto()
    """Moves within a sentence like a word."""
    BREAK = auto()
    """Ends a sentence."""


class Code(NamedTuple):
    role: Role
    original: Any
    """What the format needs to write the code back."""


Piece = str | Code

_TAGS = {Role.OPENING: "span", Role.ATOM: "img", Role.BREAK: "br"}


class InlineText:
    """Has one segment, or none if it has no words."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self._before, self._inner, self._after = trimmed(pieces)
        self.segments: list[Segment] = []
        if not any(map(str.isalpha, visible(self._inner))):
            return
        if len(self._inner) == 1:
            self.segments.append(Segment(visible(self._inner)))
        else:
            self._inner = [*_with_layout_as_codes(self._inner)]
            placeholders = (_placeholder(at, piece) for at, piece in enumerate(self._inner))
            self.segments.append(Segment("".join(placeholders), is_html=True))

    def translated(self, translations: Iterator[str]) -> list[Piece]:
        """Takes a translation for each of its segments."""
        stop_if_cancelled()
        inner: Iterable[Piece] = self._inner
        for segment in self.segments:
            translation = next(translations)
            inner = self._restored(translation) if segment.is_html else [translation]
        return merged([*self._before, *inner, *self._after])

    def _restored(self, translation: str) -> Iterator[Piece]:
        closing_of, still_open = closings(self._inner), list[int]()
        for index, part in enumerate(_PLACEHOLDER.split(translation)):
            if index % 2 == 0:
                yield unescape(part)
                continue
            at = still_open.pop() if part is None else int(part)
            if at in closing_of:
                still_open.append(closing_of[at])
            code = self._inner[at]
            yield code.original if isinstance(code, _Layout) else code


class _Layout(Code):
    """Tabs and line breaks, which HTML would read as spaces."""


def _with_layout_as_codes(pieces: Iterable[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        if isinstance(piece, Code):
            yield piece
            continue
        for at, part in enumerate(_LAYOUT.split(piece)):
            yield _Layout(Role.BREAK, part) if at % 2 else part


def _placeholder(at: int, piece: Piece) -> str:
    if isinstance(piece, str):
        return html.escape(piece, quote=False)
    return "</span>" if piece.role is Role.CLOSING else f"<{_TAGS[piece.role]} id={at}>"


def role_of(piece: Piece) -> Role | None:
    return piece.role if isinstance(piece, Code) else None


def visible(pieces: Iterable[Piece]) -> str:
    return "".join(piece for piece in pieces if isinstance(piece, str))


def written(pieces: Iterable[Piece]) -> str:
    """For codes whose original is their text."""
    return "".join(piece if isinstance(piece, str) else piece.original for piece in pieces)


def merged(pieces: Iterable[Piece]) -> list[Piece]:
    """Neighbouring texts as one, and none that is empty."""
    result: list[Piece] = []
    for role, group in groupby(filter(None, pieces), role_of):
        alike = [*group]
        result += alike if role else [visible(alike)]
    return result


def closings(pieces: Sequence[Piece]) -> dict[int, int]:
    """The index of each opening code's closing one."""
    found, still_open = {}, []
    for at, role in enumerate(map(role_of, pieces)):
        if role is Role.OPENING:
            still_open.append(at)
        elif role is Role.CLOSING:
            found[still_open.pop()] = at
    return found


def paired(pieces: Sequence[Piece], pairs: dict[int, int]) -> list[Piece]:
    """Makes an opening and a closing of the codes at each two indices. The pairs must nest."""
    roles = dict.fromkeys(pairs, Role.OPENING) | dict.fromkeys(pairs.values(), Role.CLOSING)
    return [
        Code(roles[at], piece.original) if isinstance(piece, Code) and at in roles else piece
        for at, piece in enumerate(pieces)
    ]


def nested_pairs(tags: Iterable[tuple[int, str, bool]]) -> dict[int, int]:
    """Pairs the tags that are properly closed, given each one's index, name and whether it ends."""
    pairs = {}
    still_open: list[tuple[str, int]] = []
    depths: dict[str, int] = {}
    for at, name, is_end in tags:
        if not is_end:
            still_open.append((name, at))
            depths[name] = depths.get(name, 0) + 1
        elif depths.get(name):
            opened = None
            while opened != name:
                opened, start = still_open.pop()
                depths[opened] -= 1
            pairs[start] = at
    return pairs


def trimmed(given: Iterable[Piece]) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """What is before, within and after the words: white space, breaks and enclosing pairs go."""
    stop_if_cancelled()
    pieces: list[Piece] = []
    for piece in merged(given):
        if isinstance(piece, str) and (words := piece.strip()):
            pieces += filter(None, piece.partition(words))
        else:
            pieces.append(piece)

    def is_edge(piece: Piece) -> bool:
        return piece.isspace() if isinstance(piece, str) else piece.role is Role.BREAK

    closing_of, first, last = closings(pieces), 0, len(pieces) - 1
    while first <= last:
        if is_edge(pieces[first]):
            first += 1
        elif is_edge(pieces[last]):
            last -= 1
        elif closing_of.get(first) == last:
            first, last = first + 1, last - 1
        else:
            break
    return pieces[:first], merged(pieces[first : last + 1]), pieces[last + 1 :]
