"""Which column of a corpus holds which language, and whether its text agrees."""

from collections.abc import Sequence

from motet.corpus.formats import Rows
from motet_shared.errors import InputError
from motet_shared.languages import Language, language, resolve_language
from motet_shared.languages.catalogue import script_class
from motet_shared.text.patterns import LazyPattern

SKIPPED = "-"
_SAMPLE_ROWS = 500
_HEADINGS = {"source", "src", "target", "tgt", "trg", "text", "translation", "reference", "ref"}
_HEADINGS |= {"original", "sentence", "中文", "汉语", "英文", "英语", "原文", "译文"}


def parse_columns(columns: str, source: str, target: str) -> list[str]:
    """The language of each column, from an option such as `-,zh,en,en`."""
    names = [name.strip() for name in columns.split(",")]
    codes = [SKIPPED if name in (SKIPPED, "") else resolve_language(name) for name in names]
    if source not in codes or target not in codes:
        raise InputError(
            f"--columns {columns} must name both {source} and {target}: give each column's "
            f"language in order, or {SKIPPED} to skip one, as in {source},{target}"
        )
    return codes


def is_header(cells: Sequence[str], languages: Sequence[Language]) -> bool:
    """Whether every cell names a language or a role, as in `zh`, `English` or `source_text`."""
    headings = _HEADINGS | {name.lower() for each in languages for name in (each.code, each.name)}
    words = [cell.lower().replace("_", " ").replace("-", " ").split() for cell in cells]
    return all(0 < len(cell) <= 2 and cell[0] in headings for cell in words)


def check_header(name: str, cells: Sequence[str], source: Language, target: Language) -> None:
    """Refuses a header that names the two languages the other way round."""
    first, second = (cell.lower() for cell in cells[:2])
    if first in (target.code, target.name.lower()) and second in (source.code, source.name.lower()):
        raise InputError(
            f"the header of {name} has {target.name} where {source.name} is expected: "
            "name each column's language in order with --columns"
        )


def check_scripts(name: str, rows: Rows, codes: Sequence[str], used: Sequence[int]) -> None:
    """Refuses a column that is mostly not in its language's script."""
    sample = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    width = max(map(len, sample))
    columns = [[row[at] for row in sample if at < len(row) and row[at]] for at in range(width)]
    for at in used:
        expected = language(codes[at])
        if at < width and not _is_written_in(expected, columns[at]):
            languages = [language(codes[column]) for column in used[:2]]
            raise InputError(
                f"column {at + 1} of {name} should be {expected.name}, but it is not in "
                f"{'/'.join(expected.scripts)} script (it has {columns[at][0][:40]!r}): "
                + _remedy(columns, languages)
            )


def _remedy(columns: Sequence[Sequence[str]], languages: Sequence[Language]) -> str:
    fits = [
        next((each.code for each in languages if cells and _is_written_in(each, cells)), SKIPPED)
        for cells in columns
    ]
    if all(each.code in fits for each in languages):
        # Further columns may be notes, so only the first of each language is suggested.
        codes = [code if fits.index(code) == at else SKIPPED for at, code in enumerate(fits)]
        return f"give --columns={','.join(codes).rstrip(',' + SKIPPED)}"
    return "check --pair, and name each column's language in order with --columns"


def _is_written_in(expected: Language, cells: Sequence[str]) -> bool:
    if not expected.scripts:
        return True
    own = LazyPattern(script_class(expected.scripts)).compiled
    # Latin names turn up in every language, so only Latin has to outnumber other letters.
    share = 0.5 if expected.scripts == ("Latin",) else 0.0
    fitting = sum(len(own.findall(cell)) > share * sum(map(str.isalpha, cell)) for cell in cells)
    return 2 * fitting >= len(cells)
