"""JSON resources and speech recognisers' transcripts. Only some strings' characters change."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from motet_gateway.documents.document import BOM, Document, Edit, SourceFile, edited
from motet_gateway.documents.messages import Message
from motet_gateway.documents.subtitles import cue_document
from motet_gateway.documents.subtitles.cues import Cue
from motet_gateway.documents.text import Line, space_between
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.errors import InputError

MAX_DEPTH = 64

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}},]")
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?(?:\*/|\Z)|\A{BOM}", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_IDENTIFIER = re.compile(r"[a-z][\w.\-]*", re.ASCII)
_IDENTIFIER_KEYS = frozenset({"id", "key", "type", "locale", "lang", "language", "code", "icon"})
_MESSAGE_KEYS = frozenset({"message", "defaultMessage"})
_NOTE_KEYS = frozenset({"description", "placeholders", "context", "comment", "id", "meaning"})
_TRANSCRIPT_KEYS = ("segments", "transcription", "chunks")

Path = tuple[str | int, ...]


class _String(NamedTuple):
    path: Path
    value: str
    start: int
    end: int

    def edit(self, value: str) -> Edit:
        return Edit(self.start, self.end, json.dumps(value, ensure_ascii=False))


def read(file: SourceFile) -> Document:
    text = file.text()
    strict = _LAST_COMMA.sub(_blanked, _COMMENT.sub(_blanked, text))
    try:
        root = json.loads(strict, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.name} is not valid JSON ({error}): mend it") from None
    strings = [*_strings(strict, file.name)]
    if bad := next((each for each in strings if _NOT_TEXT.search(each.value)), None):
        line = text.count("\n", 0, bad.start) + 1
        raise InputError(f"{file.name}, line {line}, has a NUL or half a character: remove it")
    for key in _TRANSCRIPT_KEYS if isinstance(root, dict) else ():
        if times := _times(root.get(key)):
            return _transcript(text, strings, key, times)
    return _resource(text, strings)


def _blanked(found: re.Match[str]) -> str:
    """Browsers and editors allow comments and final commas. Spaces keep every place as it is."""
    return found[1] or re.sub(".", " ", found[0])


def _strings(text: str, name: str) -> Iterator[_String]:
    """The string values of valid JSON, with their places, which `json` does not give."""
    path: list[Any] = []  # None where a key is due
    for token in _TOKEN.finditer(text):
        stop_if_cancelled()
        match token[0]:
            case "{" | "[":
                path.append(None if token[0] == "{" else 0)
                if len(path) > MAX_DEPTH:
                    raise InputError(f"{name} is nested over {MAX_DEPTH} deep: flatten it")
            case "}" | "]":
                path.pop()
            case ",":
                path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
            case key if path and path[-1] is None:
                path[-1] = json.loads(key)
            case value:
                yield _String(tuple(path), json.loads(value), *token.span())


def _resource(text: str, strings: Sequence[_String]) -> Document:
    entries = {each.path[:-1] for each in strings if _MESSAGE_KEYS.intersection(each.path[-1:])}
    described = entries if _are_all_entries(strings, entries) else set()
    messages = [(each, Message(each.value)) for each in strings if _is_shown(each, described)]
    messages = [each for each in messages if each[1].segments]

    def write(translations: Iterator[str]) -> bytes:
        return edited(text, (at.edit(each.translated(translations)) for at, each in messages))

    return Document([segment for _, each in messages for segment in each.segments], write)


def _are_all_entries(strings: Sequence[_String], entries: set[Path]) -> bool:
    """Whether each value is a message with notes, as in browser extensions and FormatJS."""
    return all(
        each.path[:1] in entries and each.path[1] in _MESSAGE_KEYS | _NOTE_KEYS
        for each in strings
        if len(each.path) > 1
    )


def _is_shown(string: _String, described: set[Path]) -> bool:
    """Whether users see it. Keys that start with @ hold ARB's notes for translators."""
    path = string.path
    if path and str(path[0]).startswith(("@", "$schema")):
        return False
    if len(path) > 1 and path[:1] in described:
        return path[1] in _MESSAGE_KEYS
    return not (path and path[-1] in _IDENTIFIER_KEYS and _IDENTIFIER.fullmatch(string.value))


def _times(segments: object) -> list[tuple[float, float, str]]:
    """Each segment's start, end and speaker, as Whisper, whisper.cpp or Transformers gives them."""
    times = []
    for segment in segments if isinstance(segments, list) else ():
        match segment:
            case {"text": str(), "offsets": {"from": start, "to": end}}:
                unit = 0.001
            case {"text": str(), "start": start, "end": end} | {
                "text": str(),
                "timestamp": [start, end],
            }:
                unit = 1.0
            case _:
                return []
        times.append((unit * _number(start), unit * _number(end), str(segment.get("speaker"))))
    return times


def _number(value: Any) -> float:
    """A time that is missing is near no other."""
    try:
        return float(value)
    except (TypeError, ValueError):
        return math.nan


def _transcript(
    text: str,
    strings: Sequence[_String],
    key: str,
    times: Sequence[tuple[float, float, str]],
) -> Document:
    """The segments are translated as the cues of subtitles, and the whole text is made of them."""
    by_path = {each.path: each for each in strings}
    said = [by_path[key, at, "text"] for at in range(len(times))]
    cues, place = [], 0
    for string, (start, end, speaker) in zip(said, times, strict=True):
        cues.append(Cue(start, end, [Line(place, string.value, "")], (speaker,)))
        place += len(string.value) + 1
    document = cue_document("\0".join(each.value for each in said), "srt", cues)

    def write(translations: Iterator[str]) -> bytes:
        texts = document.write(translations).decode().split("\0")
        edits = [*map(_String.edit, said, texts)]
        if whole := by_path.get(("text",)):
            edits.append(whole.edit(_joined([each.strip() for each in texts if each.strip()])))
        return edited(text, edits)

    return Document(document.segments, write)


def _joined(texts: Sequence[str]) -> str:
    return "".join([*texts[:1], *(space_between(*pair) + pair[1] for pair in pairwise(texts))])
