"""Finds the cues' text in an SRT or WebVTT file, and leaves everything else unchanged."""

import re
from collections.abc import Iterator, Sequence

from motet.documents.cue_text import CueText, continues_sentence
from motet_shared.errors import InputError

_MOST_LINES = 8
"""The most lines of a cue that are translated as one text."""
_LINE_END = re.compile(r"(\r*\n|\r)")
_TIMING = re.compile(r"\s*(\d+:)?\d+:\d+([,.:]\d+)?\s*--?>\s*\d+:\d+")


class Subtitles:
    def __init__(self, content: str, name: str) -> None:
        parts = _LINE_END.split(content)
        self._lines = lines = parts[::2]
        self._ends = [*parts[1::2], ""]
        is_vtt = content.lstrip().startswith("WEBVTT")
        if not is_vtt and any(map(str.strip, lines)) and not any(map(_TIMING.match, lines)):
            raise InputError(
                f"{name} has no cue timing such as 00:00:01,000 --> 00:00:02,000: "
                "give an SRT or WebVTT file, or use --format text"
            )
        self._places: list[range] = []
        for at in _text_lines(lines, is_vtt):
            last = self._places[-1] if self._places else range(0)
            can_extend = last.stop == at and len(last) < _MOST_LINES
            if can_extend and continues_sentence(lines[at - 1], lines[at]):
                self._places[-1] = range(last.start, at + 1)
            else:
                self._places.append(range(at, at + 1))
        self.texts = [CueText(lines[at.start : at.stop], is_vtt) for at in self._places]

    def rewritten(self, translations: Sequence[str]) -> str:
        """The file, given a translation of each of `texts`."""
        lines = [line + end for line, end in zip(self._lines, self._ends, strict=True)]
        for place, cue_text, text in zip(self._places, self.texts, translations, strict=True):
            new = cue_text.lines(text)
            # A blank line would end the cue, so the lines that are not needed go.
            written = self._ends[place[0]].join(new) + self._ends[place[-1]] if new else ""
            lines[place.start : place.stop] = [written, *[""] * (len(place) - 1)]
        return "".join(lines)


def _text_lines(lines: Sequence[str], is_vtt: bool) -> Iterator[int]:
    """The lines of the cues' text.

    An empty line ends a WebVTT cue, and a note or an identifier may follow. Between SRT cues
    there is only a number, so any other line there is text.
    """
    filled = [at for at, line in enumerate(lines) if line.strip()]
    timings = {at for at in filled if _TIMING.match(lines[at])}
    in_cue = False
    for at, following in zip(filled, [*filled[1:], None], strict=False):
        if at in timings:
            in_cue = True
        elif is_vtt and _starts_block(lines[at - 1], lines[at], at + 1 in timings):
            in_cue = False
        elif in_cue and not (following in timings and lines[at].strip().isdecimal()):
            yield at


def _starts_block(previous: str, line: str, precedes_timing: bool) -> bool:
    """A line of spaces is part of a WebVTT cue, but editors also leave them between blocks."""
    return not previous or (previous.isspace() and (precedes_timing or line.startswith("NOTE")))
