"""The lines of a cue that are translated as one text, and their tags."""

import html
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from unicodedata import east_asian_width

from motet_shared.text.punctuation import CLAUSE_ENDS, CLOSING, QUOTES, SENTENCE_ENDS

_LINE_COLUMNS = 36

# A ruby reading, an element's tag, a time within the cue, or an override such as {\an8}.
_TAG = re.compile(r"(<rt>[^<>]*</rt>|</?[A-Za-z][^<>]*>|<\d[\d:.]+>|\{\\[^{}]*\})")
_ELEMENT = re.compile(r"<(/?)([A-Za-z]+)")
_PLACEHOLDER = re.compile(r"<(?:span|img) id=(\d+)>|</span>")
_TURN = re.compile(r"[-–—♪]|>>|&gt;&gt;")
_LEADING_TURN = re.compile(rf"\s*(?:(?:{_TURN.pattern})(?!\d)\s*)?")
_TRAILING = "".join(CLOSING | QUOTES) + " "
_WIDE_MARKS = "".join(mark for mark in SENTENCE_ENDS | CLAUSE_ENDS if not mark.isascii())
_PIECE = re.compile(rf"(?:{_TAG.pattern}|[^ {_WIDE_MARKS}])*+(?:[ {_WIDE_MARKS}][ ”’」）]*|$)")


def continues_sentence(line: str, following: str) -> bool:
    """Whether a line break only wraps a sentence, and starts neither another nor a new turn."""
    said = _TAG.sub("", line).rstrip(_TRAILING)
    is_turn = _TURN.match(_TAG.sub("", following).lstrip()) or following.startswith("<v")
    return not is_turn and said[-1:] not in SENTENCE_ENDS


class CueText:
    """Enclosing tags are set aside. Tags inside the text become HTML placeholders."""

    def __init__(self, lines: Sequence[str], is_vtt: bool) -> None:
        self._line_count, self._is_vtt = len(lines), is_vtt
        self._parts = _TAG.split(_unwrapped(lines))  # texts, with a tag between each two
        self._closers = _closers(self._parts)
        self._closing = set(self._closers.values())
        first, last = self._inside()
        inner = self._parts[first : last + 1]
        turn = _LEADING_TURN.match(inner[0])
        opening = turn[0] if turn else ""
        inner[0] = inner[0].removeprefix(opening)
        self._before = "".join(self._parts[:first]) + opening
        self._after = "".join(self._parts[last + 1 :])
        self.is_html = len(inner) > 1
        self.text = "".join(
            self._placeholder(at) if at % 2 else self._read(part)
            for at, part in enumerate(inner, first)
        )

    def lines(self, translation: str) -> list[str]:
        """The translation of `text` with its tags, on no more lines than the source had."""
        text = self._restored(translation) if self.is_html else self._write(translation)
        return _wrapped(self._before + text + self._after, self._line_count)

    def _inside(self) -> tuple[int, int]:
        """The first and the last part within the tags that enclose all the words."""
        parts, closers = self._parts, self._closers
        first, last = 0, len(parts) - 1
        while first < last:
            starts, ends = _LEADING_TURN.fullmatch(parts[first]), not parts[last].strip()
            if starts and ends and closers.get(first + 1) == last - 1:
                first, last = first + 2, last - 2
            elif starts and first + 1 not in closers:
                first += 2
            elif ends and last - 1 not in self._closing:
                last -= 2
            else:
                break
        return first, last

    def _placeholder(self, at: int) -> str:
        if at in self._closers:
            return f"<span id={at}>"
        return "</span>" if at in self._closing else f"<img id={at}>"

    def _restored(self, translation: str) -> str:
        pieces: list[str] = []
        still_open: list[int] = []
        for index, piece in enumerate(_PLACEHOLDER.split(translation)):
            if index % 2 == 0:
                pieces.append(self._write(html.unescape(piece)))
            elif piece is None:
                pieces.append(self._parts[still_open.pop()])
            else:
                pieces.append(self._parts[int(piece)])
                if int(piece) in self._closers:
                    still_open.append(self._closers[int(piece)])
        return "".join(pieces)

    def _read(self, text: str) -> str:
        text = html.unescape(text) if self._is_vtt else text
        return html.escape(text, quote=False) if self.is_html else text

    def _write(self, text: str) -> str:
        return html.escape(text, quote=False) if self._is_vtt else text


def _closers(parts: Sequence[str]) -> dict[int, int]:
    """For each opening tag that is properly closed, the index of its closing tag."""
    closers: dict[int, int] = {}
    still_open: list[tuple[str, int]] = []
    for at in range(1, len(parts), 2):
        if not (element := _ELEMENT.match(parts[at])):
            continue
        name = element[2].lower()
        if not element[1]:
            still_open.append((name, at))
        elif any(name == opened for opened, _ in still_open):
            while (opener := still_open.pop())[0] != name:
                pass
            closers[opener[1]] = at
    return closers


def _unwrapped(lines: Sequence[str]) -> str:
    """Lines joined by a space, except in a script that has no spaces."""
    joined = [lines[0].rstrip()]
    for line, following in pairwise(map(str.strip, lines)):
        around = _TAG.sub("", line)[-1:] + _TAG.sub("", following)[:1]
        joined += [following] if all(map(_is_unspaced, around)) else [" ", following]
    return "".join(joined)


def _is_unspaced(character: str) -> bool:
    return east_asian_width(character) in "WF" and not "가" <= character <= "힣"


def _wrapped(text: str, most: int) -> list[str]:
    """Up to `most` lines of about one length, broken at spaces or after wide punctuation."""
    width = sum(1 + (east_asian_width(each) in "WF") for each in _TAG.sub("", text))
    count = min(most, 1 + width // _LINE_COLUMNS)
    pieces = [piece[0] for piece in _PIECE.finditer(text)] if count > 1 else [text]
    ends = list(accumulate(len(_TAG.sub("", piece)) for piece in pieces))
    cuts = {
        min(range(len(ends)), key=lambda at: abs(ends[at] - ends[-1] * line / count)) + 1
        for line in range(1, count)
    }
    lines = ("".join(pieces[start:end]) for start, end in pairwise([0, *sorted(cuts), None]))
    return [line.rstrip() for line in lines if line.strip()]
