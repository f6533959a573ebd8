"""Reads a corpus, in any format, as examples."""

from collections import Counter
from pathlib import Path

from motet.corpus.columns import check_header, check_scripts, header_columns, parse_columns
from motet.corpus.drift import find_drift
from motet.corpus.example import Example, Rows
from motet.corpus.formats import FORMATS, LABELLED, extension, read_aligned, read_tsv
from motet.corpus.lines import UTF_8
from motet.corpus.phrasebook import is_phrasebook, read_phrasebook
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair


def read_corpus(
    spec: str, pair: str, columns: str | None = None, encoding: str = UTF_8
) -> list[Example]:
    """Reads one file of pairs, aligned files joined by commas, or the `phrasebook`.

    Titles, headers, and rows that lack a source or any translation, are left out.
    """
    if is_phrasebook(spec):
        return read_phrasebook(pair)
    source, target = parse_pair(pair)
    names = [spec] if Path(spec).expanduser().exists() else spec.split(",")
    paths = [Path(name.strip()) for name in names]
    kind = extension(paths[0]) if len(paths) == 1 else None
    if kind is None:
        rows, codes = read_aligned(paths, encoding), [source] + [target] * (len(paths) - 1)
    else:
        rows, codes = FORMATS.get(kind, read_tsv)(paths[0], encoding), [source, target]
    rows = [[cell.strip() for cell in row] for row in rows]

    top = next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), len(rows))
    header = header_columns(rows[top], source, target) if top < len(rows) else None
    if kind in LABELLED and not (header and top == 0) and len(rows) > 1:
        raise InputError(
            f"{spec} does not have both {source} and {target} (it has {', '.join(rows[0])[:200]}): "
            "check --pair, and that the file names its languages"
        )
    if columns and kind not in LABELLED:
        codes = parse_columns(columns, source, target)
        check_header(spec, rows[top] if header else (), codes, (source, target))
    elif header:
        codes = header
    if header:
        rows[: top + 1] = [[]] * (top + 1)  # later rows keep their numbers
    return _examples(spec, rows, codes, source, target)


def _examples(name: str, rows: Rows, codes: list[str], source: str, target: str) -> list[Example]:
    used = [codes.index(source), *(at for at, code in enumerate(codes) if code == target)]
    _check_widths(name, rows, needed=max(used[:2]) + 1, named=len(codes))
    table = [[row[at] if at < len(row) else "" for at in used] for row in rows]
    kept = [at for at, cells in enumerate(table) if cells[0] and any(cells[1:])]
    if not kept:
        raise InputError(f"{name} has no sentence pairs: each needs a source and a translation")
    check_scripts(name, [rows[at] for at in kept], codes, used)
    if drift := find_drift([cells[0] for cells in table], [cells[1] for cells in table]):
        row, shift = drift
        raise InputError(
            f"{name} falls out of line near row {row + 1:,}: from there, each translation is "
            f"{abs(shift)} row(s) {'below' if shift > 0 else 'above'} its source. "
            "Restore the missing line, or remove the extra one"
        )
    return [Example(table[at][0], tuple(filter(None, table[at][1:]))) for at in kept]


def _check_widths(name: str, rows: Rows, needed: int, named: int) -> None:
    """Refuses rows whose cells may have shifted, since they would pair the wrong texts."""
    widths = Counter(len(row) for row in rows if any(row))
    usual = max(widths, key=lambda width: (widths[width], width >= needed), default=needed)
    if usual < needed:
        raise InputError(
            f"most lines of {name} have {usual} column(s), and {needed} are needed: put a tab "
            "between a sentence and its translation, or join aligned files with commas"
        )
    for number, row in enumerate(rows, 1):
        if usual <= named and any(row[named:]):
            raise InputError(
                f"row {number} of {name} has {len(row)} columns where most have {usual}: remove "
                "or quote the separator inside its text, or name every column with --columns "
                "(- skips one)"
            )
