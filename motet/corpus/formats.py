"""Corpus formats. Each gives rows of cells, and knows nothing of their languages."""

from collections.abc import Callable, Sequence
from pathlib import Path

from motet.corpus.lines import read_lines
from motet_shared.errors import InputError

Rows = Sequence[Sequence[str]]
"""Row `i` is line `i + 1` of its file."""


def read_tsv(path: Path) -> Rows:
    """Cells between tabs. A quotation mark is text."""
    return [line.split("\t") for line in read_lines(path)]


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
