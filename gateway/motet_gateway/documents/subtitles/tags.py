"""The tags within a cue's text, as inline codes."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from motet_gateway.documents.inline import Code, Piece, Role, nested_pairs, paired
from motet_gateway.documents.subtitles.cues import Dialect
from motet_shared.text.markup.entities import unescape

# A ruby reading, an element's tag, or the note that marks a song.
_ELEMENT = r"<rt>[^<>]*</rt>|</?[A-Za-z][^<>]*>|[♪♫]+"
_DRAWING = r"\{(?=[^{}]*\\p[1-9])[^{}]*\}[^{]*(?:\{(?=[^{}]*\\p0)[^{}]*\})?"
_TAGS = {
    "srt": re.compile(rf"({_ELEMENT}|\{{(?:\\|[a-zA-Z]:)[^{{}}]*\}})"),
    "vtt": re.compile(rf"({_ELEMENT}|\{{\\[^{{}}]*\}})"),
    "ass": re.compile(rf"({_ELEMENT}|{_DRAWING}|\{{[^{{}}]*\}})"),
}
_WORD_TIME = re.compile(r"<\d+:[\d:.]+>|\{(?:\\[kK][fot]?[\d.]+)+\}|\\[kK][fot]?[\d.]+(?=[\\}])")
_TIMED_WORD = re.compile(r"(?<=\d>)<c>([^<>]*)</c>")
_ELEMENT_NAME = re.compile(r"<(/?)([A-Za-z]+)")
_OVERRIDE_NAME = re.compile(r"\\(fn|r|\d?[a-z]+)")


def read_tags(text: str, dialect: Dialect) -> list[Piece]:
    """A tag without a partner is a BREAK. The times of single words are left out."""
    text = _WORD_TIME.sub("", _TIMED_WORD.sub(r"\1", text))
    parts = _TAGS[dialect].split(text)
    pieces: list[Piece] = [
        Code(Role.BREAK, part) if at % 2 else _unescaped(part, dialect)
        for at, part in enumerate(parts)
    ]
    return paired(pieces, nested_pairs(_named(parts)))


def write_tags(pieces: Iterable[Piece], dialect: Dialect) -> str:
    return "".join(
        _escaped(piece, dialect) if isinstance(piece, str) else piece.original for piece in pieces
    )


def _named(parts: Sequence[str]) -> Iterator[tuple[int, str, bool]]:
    r"""An override closes the last one that set the same property, and `\r` the last of any."""
    overrides: list[tuple[str, set[str]]] = []
    for at in range(1, len(parts), 2):
        if element := _ELEMENT_NAME.match(parts[at]):
            yield at, element[2].lower(), bool(element[1])
        elif names := {name.replace("1c", "c") for name in _OVERRIDE_NAME.findall(parts[at])}:
            if overrides and (names <= overrides[-1][1] or names == {"r"}):
                yield at, overrides.pop()[0], True
            else:
                overrides.append((str(at), names))
                yield at, str(at), False


def _unescaped(text: str, dialect: Dialect) -> str:
    return unescape(text) if dialect == "vtt" else text.replace(r"\h", "\xa0")


def _escaped(text: str, dialect: Dialect) -> str:
    text = re.sub(r"[\r\n]+", " ", text)
    if dialect == "vtt":
        return html.escape(text, quote=False).replace("\xa0", "&nbsp;")
    return text.replace("\xa0", r"\h") if dialect == "ass" else text
