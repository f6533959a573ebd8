"""Guesses a corpus's language pair, for a check that was given none."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from motet.corpus.columns import named_languages
from motet.corpus.example import Rows
from motet.corpus.phrasebook import is_phrasebook
from motet.corpus.reader import first_full_row, paths_of, read_rows, read_units
from motet_shared.errors import InputError
from motet_shared.languages.catalogue import CATALOGUE
from motet_shared.languages.detection import detect_language

_SAMPLE_ROWS = 1000
_CANDIDATES = [code for code in CATALOGUE if len(code) == 2]  # Chinese, and not its varieties


def guess_pair(spec: str, columns: str | None, encoding: str) -> str:
    """The first two languages that `columns` or the file names, or else those of its text."""
    if is_phrasebook(spec):
        return "zh-en"
    paths = paths_of(spec)
    if (units := read_units(paths, encoding)) is None:
        table = read_rows(paths, encoding)
        rows: Rows = table[first_full_row(table) :][:_SAMPLE_ROWS]
        named = named_languages(columns.split(",") if columns else rows[0] if rows else [])
    else:
        sample = list(islice(units, _SAMPLE_ROWS))
        rows = [unit.texts for unit in sample]
        counts = Counter(code for unit in sample for code in named_languages(unit.labels))
        named = [code for code, _ in counts.most_common()]
    languages = named if named[1:] else list(dict.fromkeys(_detected(rows)))
    if not languages[1:]:
        raise InputError(f"cannot tell the two languages of {spec}: name them with --pair")
    return "-".join(languages[:2])


def _detected(rows: Rows) -> Iterable[str]:
    for at in range(max(map(len, rows), default=0)):
        text = " ".join(row[at] for row in rows[1:] or rows if at < len(row))
        if found := detect_language(text, _CANDIDATES):
            yield found.language
