"""Which column of a corpus holds which language, and whether its text agrees."""

from collections.abc import Collection, Sequence

from motet.corpus.example import Rows
from motet.corpus.labels import SOURCE, TARGET, read_label
from motet_shared.errors import InputError
from motet_shared.languages import Language, language, resolve_language
from motet_shared.languages.catalogue import CATALOGUE, script_class
from motet_shared.text.patterns import LazyPattern

SKIPPED = "-"
_SAMPLE_ROWS = 500
_ROW_NUMBERS = ("id", "no", "nr")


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


def header_columns(cells: Sequence[str], source: str, target: str) -> list[str] | None:
    """Each column's language, if the cells name both languages or their roles."""
    labels = [*map(read_label, cells)]
    named = [code for code in (source, target) if code in labels]
    roles = {SOURCE: source, TARGET: target}
    if len(named) == 1:
        other = target if source in named else source
        roles = {next((label for label in labels if label in roles), SOURCE): other}
    elif named:
        roles = {}
    codes = [label if label in named else roles.get(label, SKIPPED) for label in labels]
    return codes if source in codes and target in codes else None


def labelled_columns(
    labellings: Collection[tuple[str, ...]], source: str, target: str
) -> dict[tuple[str, ...], list[str]]:
    """The languages of the texts, for each way of labelling a unit that has the pair.

    Where any unit names both languages, a label such as `source` is only a note.
    """
    named = [labels for labels in labellings if {source, target} <= {*map(read_label, labels)}]
    found = {labels: header_columns(labels, source, target) for labels in named or labellings}
    return {labels: codes for labels, codes in found.items() if codes}


def named_languages(cells: Sequence[str]) -> list[str]:
    """The languages that a row names, if it is surely a header."""
    labels = {cell: read_label(cell) for cell in cells if cell.lower() not in _ROW_NUMBERS}
    # Many words of three letters, such as `the`, are also the code of some rare language.
    sure = {
        code: None
        for cell, code in labels.items()
        if code and (len(cell) != 3 or code in CATALOGUE)
    }
    is_header = len(sure) > 1 and any(code in CATALOGUE for code in sure)
    return [code for code in sure if is_header and code not in (SOURCE, TARGET)]


def check_header(name: str, cells: Sequence[str], codes: Sequence[str]) -> None:
    """Refuses a header that names another language than the column is to be read in."""
    for cell, code in zip(cells, codes, strict=False):
        if code != SKIPPED and (label := read_label(cell)) not in ("", SOURCE, TARGET, code):
            raise InputError(
                f"the header of {name} has {cell!r} where {language(code).name} is expected, "
                f"and that names {language(label).name}: check --pair and --columns, or correct "
                "the header"
            )


def check_columns(name: str, rows: Rows, codes: Sequence[str], used: Sequence[int]) -> None:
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


def check_script(name: str, texts: Sequence[str], code: str, remedy: str) -> None:
    """Refuses texts that are mostly not in the script of the language that they are read as."""
    expected = language(code)
    if not _is_written_in(expected, texts[:: len(texts) // _SAMPLE_ROWS + 1]):
        raise InputError(
            f"the {expected.name} of {name} is not in {'/'.join(expected.scripts)} script "
            f"(it has {texts[0][:40]!r}): {remedy}"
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
