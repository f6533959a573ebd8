"""From the name of a corpus to its examples."""

from collections import Counter
from pathlib import Path

from motet.corpus.columns import check_header, check_scripts, is_header, parse_columns
from motet.corpus.example import Example
from motet.corpus.formats import FORMATS, Rows, read_aligned, read_tsv
from motet_shared.errors import InputError
from motet_shared.languages import language, parse_pair


def read_corpus(spec: str, pair: str, columns: str | None = None) -> list[Example]:
    """Reads one file of pairs, or aligned files joined by commas.

    Headers, and rows that lack a source or any translation, are left out.
    """
    source, target = parse_pair(pair)
    names = [spec] if Path(spec).expanduser().exists() else spec.split(",")
    paths = [Path(name.strip()) for name in names]
    if len(paths) > 1:
        rows, codes = read_aligned(paths), [source] + [target] * (len(paths) - 1)
    else:
        rows, codes = FORMATS.get(paths[0].suffix.lower(), read_tsv)(paths[0]), [source, target]
    if columns:
        codes = parse_columns(columns, source, target)
    rows = [[cell.strip() for cell in row] for row in rows]
    used = [codes.index(source), *(at for at, code in enumerate(codes) if code == target)]
    _check_widths(spec, rows, needed=max(used[:2]) + 1, named=len(codes))

    languages = [language(source), language(target)]
    examples: list[Example] = []
    kept = []
    for row in rows:
        cells = [row[at] if at < len(row) else "" for at in used]
        references = tuple(filter(None, cells[1:]))
        if not (cells[0] and references):
            continue
        if not examples and is_header(cells[:2], languages):
            check_header(spec, cells, *languages)
        else:
            examples.append(Example(cells[0], references))
            kept.append(row)
    if not examples:
        raise InputError(f"{spec} has no sentence pairs: each needs a source and a translation")
    check_scripts(spec, kept, codes, used)
    return examples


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
                "the tab inside its text, or name every column with --columns (- skips one)"
            )
