"""Formats that give rows of cells, and know nothing of their languages."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from motet.corpus.example import Rows
from motet.corpus.lines import UTF_8, read_lines
from motet_shared.errors import InputError

_CELL = re.compile(r'(?:"((?:[^"]|"")*+)"|([^"\t\n]*+))([\t\n])')
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?=[\t\n])')
_QUOTED = re.compile('"[^"]*"')
_SAMPLE_LINES = 1000
_XML_STARTS = ("<?xml", "<tmx", "<xliff")


def read_tsv(path: Path, encoding: str = UTF_8) -> Rows:
    lines = read_lines(path, encoding)
    if lines and lines[0].startswith(_XML_STARTS):
        raise InputError(f"{path} is XML: if it is TMX or XLIFF, end its name with .tmx or .xlf")
    return tsv_rows(lines)


def tsv_rows(lines: Sequence[str]) -> Rows:
    """Cells between tabs. A quotation mark is text, unless a spreadsheet put it there."""
    text = "\n".join(lines) + "\n"
    if '"' in text:
        joined = _with_cells_joined(text, lines)
        if rows := _spreadsheet_rows(text, has_joined_cells=len(joined) < len(lines)):
            return rows
        lines = joined
    return [line.split("\t") for line in lines]


def _with_cells_joined(text: str, lines: Sequence[str]) -> list[str]:
    """The lines, with each quoted cell that spans several put on one, and unquoted.

    A quotation may also open in one pair and close in the next. Joining those makes a row too wide.
    """
    tabs = Counter(filter(None, (line.count("\t") for line in lines)))
    usual = max(tabs, key=lambda count: (tabs[count], count), default=0)

    def joined(cell: re.Match[str]) -> str:
        if "\n" not in cell[1]:
            return cell[0]
        row = text.rfind("\n", 0, cell.start()) + 1, text.index("\n", cell.end())
        if text.count("\t", *row) > usual:
            return cell[0]
        return cell[1].replace('""', '"').replace("\n", "\r")

    return _QUOTED_CELL.sub(joined, text).split("\n")[:-1]


def _spreadsheet_rows(text: str, has_joined_cells: bool) -> Rows | None:
    """The unquoted cells, if every quote fits CSV's rules, and they are as a spreadsheet's."""
    rows: list[list[str]] = [[]]
    kinds: Counter[tuple[bool, bool]] = Counter()  # whether a cell is quoted, and has a comma
    position = 0
    while cell := _CELL.match(text, position):
        quoted, bare, end = cell.groups("")
        rows[-1].append(value := bare or quoted.replace('""', '"'))
        kinds[not bare, "," in value] += bool(value)
        if end == "\n":
            rows.append([])
        position = cell.end()
    all_quoted = not (kinds[False, False] or kinds[False, True])
    commas_quoted = kinds[True, True] > 1 and not (kinds[True, False] or kinds[False, True])
    is_spreadsheet = has_joined_cells or '""' in text or all_quoted or commas_quoted
    return rows[:-1] if is_spreadsheet and position == len(text) else None


def read_csv(path: Path, encoding: str) -> Rows:
    """Cells between commas, semicolons or tabs, whichever gives the most regular table."""
    # The csv module would end a row at a stray CR.
    lines = [line.replace("\r", "\v") + "\n" for line in read_lines(path, encoding)]
    sample = _QUOTED.sub("", "".join(lines[:_SAMPLE_LINES])).split("\n")
    delimiter = max("\t;,", key=lambda delimiter: _regularity(sample, delimiter))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    line = 0
    try:
        for row in reader:
            rows.append(row)
            line = reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line + 1}, is not CSV ({error}): put a cell that has quotation marks "
            "inside quotation marks, and double its own"
        ) from None
    return rows


def _regularity(lines: Sequence[str], delimiter: str) -> int:
    """How many lines have the usual number of cells, if that is more than one."""
    widths = Counter(line.count(delimiter) for line in lines)
    return max((count for width, count in widths.items() if width), default=0)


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
