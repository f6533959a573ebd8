"""The units of JSON and of gettext's PO."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from motet.corpus.example import FUZZY, Unit
from motet.corpus.lines import read_lines
from motet_shared.errors import InputError


def read_json(path: Path, encoding: str) -> Iterator[Unit]:
    """Objects whose keys name the languages, perhaps under `translation`, or arrays."""
    for record in _json_records(read_lines(path, encoding), path):
        if isinstance(record, list):
            record = dict(zip(("source", "target"), record, strict=False))
        fields = record["translation"] if isinstance(record.get("translation"), dict) else record
        texts = [
            (key, text or "")
            for key, value in fields.items()
            for text in (value if isinstance(value, list) else [value])
            if isinstance(text, str | None)
        ]
        yield Unit(tuple(key for key, _ in texts), [text for _, text in texts])


def _json_records(lines: Sequence[str], path: Path) -> list[Any]:
    """The items of one array, or else a record from each line."""
    whole = _parsed("\n".join(lines))
    if isinstance(whole, list) and all(isinstance(each, dict | list) for each in whole):
        return whole
    records = [_parsed(line) if line.strip() else {} for line in lines]
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict | list):
            raise InputError(
                f"{path}, line {number}, is not JSON: put one object on each line, "
                "or all in one valid array"
            )
    return records


def _parsed(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def read_po(path: Path, encoding: str) -> Iterator[Unit]:
    """A plural gives its first form."""
    import polib

    text = _escaped_breaks("\n".join(read_lines(path, encoding))) + "\n"
    try:
        catalogue = polib.pofile(text, encoding="utf-8")  # its own guess takes quadratic time
    except OSError as error:
        raise InputError(f"cannot read {path} as a PO file: {error}") from None
    header = catalogue.metadata
    labels = header.get("X-Source-Language") or "source", header.get("Language") or "target"
    for entry in catalogue:
        flaw = "marked as obsolete" if entry.obsolete else FUZZY if entry.fuzzy else ""
        yield Unit(labels, (entry.msgid, entry.msgstr or entry.msgstr_plural.get(0, "")), flaw)


def _escaped_breaks(text: str) -> str:
    """polib would end a line at each of these."""
    return text.translate(dict.fromkeys(map(ord, "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"), r"\n"))
