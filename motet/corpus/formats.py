"""Corpus formats. Each gives rows of cells, and knows nothing of their languages."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from motet.corpus.lines import read_lines
from motet_shared.errors import InputError

Rows = Sequence[Sequence[str]]

_CELL = re.compile(r'(?:"((?:[^"]|"")*+)"|([^"\t\n]*+))([\t\n])')


def read_tsv(path: Path) -> Rows:
    """Cells between tabs. A quotation mark is text, unless a spreadsheet put it there."""
    lines = read_lines(path)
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


def read_aligned(paths: Sequence[Path]) -> Rows:
    """A column from each file."""
    columns = [read_lines(path) for path in paths]
    filled = max(_filled_length(lines) for lines in columns)
    if any(len(lines) < filled for lines in columns):
        lengths = ", ".join(
            f"{path} has {len(lines):,}" for path, lines in zip(paths, columns, strict=True)
        )
        raise InputError(f"aligned files need the same number of lines, but {lengths}")
    return list(zip(*columns, strict=False))  # only blank lines are left over


def _filled_length(lines: Sequence[str]) -> int:
    return next((count for count in range(len(lines), 0, -1) if lines[count - 1].strip()), 0)


FORMATS: dict[str, Callable[[Path], Rows]] = {".tsv": read_tsv}
"""By file extension. A file with any other is read as TSV."""
