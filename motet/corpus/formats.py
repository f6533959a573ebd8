"""Corpus formats. Each gives rows of cells, and knows nothing of their languages."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from motet.corpus.example import Rows, table_of
from motet.corpus.lines import DECOMPRESSORS, UTF_8, read_lines
from motet.corpus.memories import read_po, read_tmx, read_xliff
from motet_shared.errors import InputError

_CELL = re.compile(r'(?:"((?:[^"]|"")*+)"|([^"\t\n]*+))([\t\n])')
_QUOTED = re.compile('"[^"]*"')
_SAMPLE_LINES = 1000


def read_tsv(path: Path, encoding: str = UTF_8) -> Rows:
    """Cells between tabs. A quotation mark is text, unless a spreadsheet put it there."""
    lines = read_lines(path, encoding)
    return _spreadsheet_rows(lines) or [line.split("\t") for line in lines]


def _spreadsheet_rows(lines: Sequence[str]) -> Rows | None:
    """Unquoted cells, if all quotes fit CSV's rules, and some are doubled or no cell is bare."""
    text = "\n".join(lines) + "\n"
    rows: list[list[str]] = [[]]
    position, all_quoted = 0, True
    while cell := _CELL.match(text, position):
        quoted, plain, end = cell.groups("")
        all_quoted &= not plain
        rows[-1].append(plain or " ".join(quoted.replace('""', '"').split()))
        if end == "\n":
            rows.append([])
        position = cell.end()
    return rows if position == len(text) and (all_quoted or '""' in text) else None


def read_csv(path: Path, encoding: str) -> Rows:
    """Cells between commas, semicolons or tabs, whichever gives the most regular table."""
    lines = [line.replace("\r", " ") + "\n" for line in read_lines(path, encoding)]
    delimiter = max("\t;,", key=lambda delimiter: _regularity(lines[:_SAMPLE_LINES], delimiter))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    line = 0
    try:
        for row in reader:
            rows.append([cell.replace("\n", " ") for cell in row])
            line = reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line + 1}, is not CSV ({error}): put a cell that has quotation marks "
            "inside quotation marks, and double its own"
        ) from None
    return rows


def _regularity(lines: Sequence[str], delimiter: str) -> int:
    """How many lines have the usual number of cells, if that is more than one."""
    widths = Counter(_QUOTED.sub("", line).count(delimiter) for line in lines)
    return max((count for width, count in widths.items() if width), default=0)


def read_json_lines(path: Path, encoding: str) -> Rows:
    """Objects whose keys name the languages, perhaps under `translation`, or arrays."""
    records = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        try:
            record = json.loads(line, strict=False) if line.strip() else {}
        except ValueError:
            record = None
        if isinstance(record, list):
            record = dict(zip(("source", "target"), record, strict=False))
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {number}, is not JSON: put one object on each line")
        fields = record["translation"] if isinstance(record.get("translation"), dict) else record
        records.append({key: text for key, text in fields.items() if isinstance(text, str)})
    return table_of(records)


def read_aligned(paths: Sequence[Path], encoding: str = UTF_8) -> Rows:
    """A column from each file."""
    columns = [read_lines(path, encoding) for path in paths]
    filled = max(_filled_length(lines) for lines in columns)
    if any(len(lines) < filled for lines in columns):
        lengths = ", ".join(
            f"{path} has {len(lines):,}" for path, lines in zip(paths, columns, strict=True)
        )
        raise InputError(f"aligned files need the same number of lines, but {lengths}")
    return list(zip(*columns, strict=False))  # only blank lines are left over


def _filled_length(lines: Sequence[str]) -> int:
    return next((count for count in range(len(lines), 0, -1) if lines[count - 1].strip()), 0)


Format = Callable[[Path, str], Rows]

LABELLED: dict[str, Format] = {
    **dict.fromkeys((".jsonl", ".ndjson"), read_json_lines),
    **dict.fromkeys((".xliff", ".xlf"), read_xliff),
    ".tmx": read_tmx,
    ".po": read_po,
}
"""The formats whose first row is always a header."""
FORMATS: dict[str, Format] = {".csv": read_csv, **LABELLED}
"""By file extension. A file with any other is read as TSV."""


def extension(path: Path) -> str:
    """The file's extension, ignoring one for compression."""
    return (path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path).suffix.lower()
