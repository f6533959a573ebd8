"""Finds the cues of a subtitle file, with the place of their text.

Subtitle libraries write a file anew, and lose WebVTT's settings and notes, or ASS's layout.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from motet_gateway.documents.document import BOM
from motet_gateway.documents.text import Line, split_lines
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.errors import InputError

Dialect = Literal["srt", "vtt", "ass"]

_TIME = r"(?:(\d{1,9}):)?(\d{1,9}):(\d{1,9})(?:[,.:](\d{1,9}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*--?>\s*{_TIME}")
_ASS_SECTION = re.compile(r"\[(script info|events)\]", re.IGNORECASE)
_ASS_FIELDS = "layer, start, end, style, name, marginl, marginr, marginv, effect, text"


class Cue(NamedTuple):
    start: float
    end: float
    """In seconds."""
    lines: list[Line]
    speaker: tuple[str | None, ...] = ()
    """In ASS, its style and name."""


def find_cues(text: str, name: str) -> tuple[Dialect, list[Cue]]:
    """The content decides the dialect, since subtitles often have another's suffix."""
    lines = split_lines(text)
    if text.removeprefix(BOM).lstrip().startswith("WEBVTT"):
        return "vtt", _timed_cues(lines, is_vtt=True)
    if cues := _timed_cues(lines, is_vtt=False):
        return "srt", cues
    if any(_ASS_SECTION.match(line.text.lstrip()) for line in lines):
        return "ass", [*_events(lines, name)]
    if any(line.text.strip() for line in lines):
        raise InputError(
            f"{name} has no cue timing such as 00:00:01,000 --> 00:00:02,000, and no [Events]: "
            "give an SRT, WebVTT or ASS file, or translate it as text"
        )
    return "srt", []


def _timed_cues(lines: Sequence[Line], is_vtt: bool) -> list[Cue]:
    """An empty line ends a WebVTT cue, and a note or an identifier may follow.

    Between SRT cues there is only a number, so any other line there is text.
    """
    filled = [at for at, line in enumerate(lines) if line.text.strip()]
    timings = {at: timing for at in filled if (timing := _TIMING.match(lines[at].text))}
    cues, in_cue = [], False
    for at, following in zip(filled, [*filled[1:], None], strict=False):
        stop_if_cancelled()
        text = lines[at].text
        if at in timings:
            times = timings[at].groups()
            cues.append(Cue(_seconds(*times[:4]), _seconds(*times[4:]), []))
            in_cue = True
        elif is_vtt and _starts_block(lines[at - 1].text, text, at + 1 in timings):
            in_cue = False
        elif in_cue and not (following in timings and text.strip().isdecimal()):
            cues[-1].lines.append(lines[at])
    return cues


def _starts_block(previous: str, line: str, precedes_timing: bool) -> bool:
    """A line of spaces is part of a WebVTT cue, but editors also leave them between blocks."""
    return not previous or (previous.isspace() and (precedes_timing or line.startswith("NOTE")))


def _events(lines: Sequence[Line], name: str) -> Iterator[Cue]:
    """The Dialogue lines. Text is their last field, and the only one that may hold a comma."""
    in_events, names = False, _field_names(_ASS_FIELDS)
    for number, line in enumerate(lines, 1):
        stop_if_cancelled()
        kind, _, rest = line.text.partition(":")
        kind = kind.strip().lower()
        if kind.startswith("["):
            in_events = kind.startswith("[events]")
        elif kind == "format" and in_events:
            names = _field_names(rest)
        elif kind == "dialogue":
            fields = dict(zip(names, rest.split(",", len(names) - 1), strict=False))
            start, end = (re.search(_TIME, fields.get(each, "")) for each in ("start", "end"))
            if not (start and end and names[-1] == "text" and "text" in fields):
                raise InputError(
                    f"{name}, line {number}, lacks a time or a field of its Format line: "
                    "mend the line, and keep Text as the last field"
                )
            said = Line(line.stop - len(fields["text"]), fields["text"], line.ending)
            speaker = tuple(map(fields.get, ("style", "name", "actor")))
            yield Cue(_seconds(*start.groups()), _seconds(*end.groups()), [said], speaker)


def _field_names(listed: str) -> list[str]:
    return [each.strip().lower() for each in listed.split(",")]


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return 3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction or 0}")
