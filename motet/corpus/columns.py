"""Which column of a corpus holds which language, and whether its text agrees."""

import re
from collections.abc import Sequence

from motet.corpus.example import Rows
from motet_shared.errors import InputError
from motet_shared.languages import Language, language, resolve_language
from motet_shared.languages.catalogue import script_class
from motet_shared.text.patterns import LazyPattern

SKIPPED = "-"
_SAMPLE_ROWS = 500
_SOURCE, _TARGET = "source", "target"
_ROLES = dict.fromkeys(("source", "src", "original", "text", "sentence", "原文"), _SOURCE)
_ROLES |= dict.fromkeys(
    ("target", "tgt", "trg", "translation", "reference", "ref", "译文"), _TARGET
)
_QUALIFIERS = ("simplified", "traditional", "1", "2", "3", "4")
_NATIVE_NAMES = {"zh": ("中文", "汉语"), "en": ("英文", "英语")}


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
    labels = [_label(cell, source, target) for cell in cells]
    named = [code for code in (source, target) if code in labels]
    roles = {_SOURCE: source, _TARGET: target}
    if len(named) == 1:
        other = target if source in named else source
        roles = {next((label for label in labels if label in roles), ""): other}
    elif named:
        roles = {}
    codes = [label if label in named else roles.get(label, SKIPPED) for label in labels]
    return codes if source in codes and target in codes else None


def check_header(
    name: str, cells: Sequence[str], codes: Sequence[str], pair: Sequence[str]
) -> None:
    """Refuses a header that names another of the two languages than --columns does."""
    for cell, code in zip(cells, codes, strict=False):
        if code in pair and (label := _label(cell, *pair)) in pair and label != code:
            raise InputError(
                f"the header of {name} has {language(label).name} where {language(code).name} is "
                "expected: name each column's language in order with --columns"
            )


def _label(cell: str, *codes: str) -> str:
    """The language or role in a heading such as `zh-CN`, `English` or `source_text`."""
    words = re.findall(r"[^\W_]+", cell.lower())
    if not 0 < len(words) <= 3 or (len(words) > 1 and not _is_qualified(words)):
        return SKIPPED
    for code in codes:
        if {code, language(code).name.lower(), *_NATIVE_NAMES.get(code, ())} & {*words}:
            return code
    return next((_ROLES[word] for word in words if word in _ROLES), SKIPPED)


def _is_qualified(words: Sequence[str]) -> bool:
    """Whether the words are those of a heading or a language tag, and not of a short sentence."""
    is_tag = len(words[0]) == 2 and all(len(word) in (2, 4) or word.isdigit() for word in words[1:])
    return is_tag or sum(word in _ROLES or word in _QUALIFIERS for word in words) >= len(words) - 1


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
