"""The units of JSON Lines and of gettext's PO."""

import json
from collections.abc import Iterator
from pathlib import Path

from motet.corpus.example import FUZZY, Unit
from motet.corpus.lines import read_lines
from motet_shared.errors import InputError


def read_json_lines(path: Path, encoding: str) -> Iterator[Unit]:
    """Objects whose keys name the languages, perhaps under `translation`, or arrays."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        try:
            record = json.loads(line, strict=False) if line.strip() else {}
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, list):
            record = dict(zip(("source", "target"), record, strict=False))
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {number}, is not JSON: put one object on each line")
        fields = record["translation"] if isinstance(record.get("translation"), dict) else record
        texts = [
            (key, text or "")
            for key, value in fields.items()
            for text in (value if isinstance(value, list) else [value])
            if isinstance(text, str | None)
        ]
        yield Unit(tuple(key for key, _ in texts), [text for _, text in texts])


def read_po(path: Path, encoding: str) -> Iterator[Unit]:
    """A plural gives its first form."""
    import polib

    try:
        catalogue = polib.pofile(_escaped_breaks("\n".join(read_lines(path, encoding))) + "\n")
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
