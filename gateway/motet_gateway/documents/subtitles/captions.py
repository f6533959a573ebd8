r"""A caption is a line of a cue, or the lines that only wrap one sentence. `\N` always ends one."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from motet_gateway.documents.document import Edit
from motet_gateway.documents.inline import Code, Piece, Role, role_of, trimmed, visible
from motet_gateway.documents.subtitles.cues import Cue, Dialect
from motet_gateway.documents.subtitles.cutting import cut
from motet_gateway.documents.subtitles.tags import read_tags, write_tags
from motet_gateway.documents.text import Line, columns, is_unspaced, space_between
from motet_shared.text.punctuation import CLOSING, QUOTES, SENTENCE_ENDS

_LINE_COLUMNS = 36
_MOST_LINES = 8

_DASH = re.compile(r"\s*(?:[-–—]|>>|&gt;&gt;)(?!\d)\s*")
_NOTE = re.compile(r"[\[(（【][^\])）】]*[\])）】]")
_SPEAKER = re.compile(r"[A-Z][A-Z .]{1,30}:|[\[(（【]")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof)\.$")
_TRAILING = "".join(CLOSING | QUOTES) + " "


class Caption:
    """Its `words` are what is within any dash and the tags that enclose them all."""

    def __init__(self, cue: Cue, lines: Sequence[Line], dialect: Dialect) -> None:
        self.cue, self.lines, self._dialect = cue, lines, dialect
        self._before, words, self._after = trimmed(_with_dash(_unwrapped(lines, dialect), dialect))
        self.words: list[Piece] = [
            Code(Role.ATOM, piece.original)
            if isinstance(piece, Code) and piece.role is Role.BREAK
            else piece
            for piece in words
        ]
        self.said = visible(words)

    @property
    def has_lone_tag(self) -> bool:
        return Role.ATOM in map(role_of, self.words)

    @property
    def is_sung(self) -> bool:
        return any(note in line.text for line in self.lines for note in "♪♫")

    @property
    def ends_sentence(self) -> bool:
        is_marked = self.said.rstrip(_TRAILING)[-1:] in SENTENCE_ENDS
        return (is_marked and not _TITLE.search(self.said[-9:])) or bool(_NOTE.fullmatch(self.said))

    @property
    def starts_turn(self) -> bool:
        marks = (each.original for each in self._before if isinstance(each, Code))
        return any(map(_DASH.fullmatch, marks)) or bool(_SPEAKER.match(self.said))

    @property
    def voice(self) -> str | None:
        """The speaker of a WebVTT `<v>` tag."""
        found = re.search(r"<v[ .][^<>]*>", self.lines[0].text)
        return found[0] if found else None

    def may_precede(self, following: "Caption") -> bool:
        """Whether one speaker can go on from this caption to that one."""
        return (
            bool(self.said and following.said)
            and not (following.starts_turn or following.is_sung)
            and following.voice in (None, self.voice)
            and not _differ_in_script(self.said, following.said)
        )

    def edit(self, words: Sequence[Piece]) -> Edit:
        """Puts in the words, with the enclosing tags, on no more lines than it had."""
        first, last = self.lines[0], self.lines[-1]
        count = min(len(self.lines), 1 + columns(visible(words)) // _LINE_COLUMNS)
        lines = [each for each in cut(words, [1] * count, reopen=False) if each] or [[]]
        lines[0] = [*self._before, *lines[0]]
        lines[-1] = [*lines[-1], *self._after]
        text = first.ending.join(write_tags(line, self._dialect) for line in lines)
        # A blank line would end the cue, so a line with nothing left on it goes.
        is_dropped = not text.strip() and self._dialect != "ass" and first in self.cue.lines
        return Edit(first.start, last.stop + len(last.ending) * is_dropped, text)


def captions_of(cue: Cue, dialect: Dialect) -> Iterator[Caption]:
    lines = [Caption(cue, [part], dialect) for line in cue.lines for part in _parts(line, dialect)]
    group: list[Caption] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        group.append(line)
        if not (following and len(group) < _MOST_LINES and _wraps(line, following)):
            joined = [each.lines[0] for each in group]
            yield Caption(cue, joined, dialect) if len(group) > 1 else line
            group = []


def _differ_in_script(*texts: str) -> bool:
    """As the lines of a bilingual cue do."""
    shares = [sum(map(is_unspaced, text)) / len(text) for text in texts]
    return min(shares) == 0 and max(shares) > 1 / 3


def _parts(line: Line, dialect: Dialect) -> Iterator[Line]:
    """The line between its forced breaks."""
    *parts, last = re.split(r"\\[Nn]" if dialect == "ass" else r"\\N", line.text)
    start = line.start
    for part in parts:
        yield Line(start, part, "")
        start += len(part) + len(r"\N")
    yield Line(start, last, line.ending)


def _wraps(caption: Caption, following: Caption) -> bool:
    [line], [next_line] = caption.lines, following.lines
    is_next = line.stop + len(line.ending) == next_line.start
    return is_next and not caption.ends_sentence and caption.may_precede(following)


def _unwrapped(lines: Sequence[Line], dialect: Dialect) -> list[Piece]:
    text = lines[0].text
    for pair in pairwise(lines):
        said = (visible(read_tags(line.text, dialect)).strip() for line in pair)
        text = text.rstrip() + space_between(*said) + pair[1].text.lstrip()
    return read_tags(text, dialect)


def _with_dash(pieces: list[Piece], dialect: Dialect) -> list[Piece]:
    """Makes a code of the dash that starts a speaker's turn."""
    for at, piece in enumerate(pieces):
        if isinstance(piece, str) and piece.strip():
            if dash := _DASH.match(piece):
                pieces[at : at + 1] = (
                    Code(Role.BREAK, write_tags([dash[0]], dialect)),
                    piece[dash.end() :],
                )
            break
    return pieces
