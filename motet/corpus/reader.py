"""Reads a corpus, in any format, as examples, and accounts for what it leaves out."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from motet.corpus.cells import single_line
from motet.corpus.columns import (
    SKIPPED,
    check_columns,
    check_header,
    check_script,
    header_columns,
    labelled_columns,
    named_languages,
    parse_columns,
)
from motet.corpus.drift import find_drift
from motet.corpus.example import UNTRANSLATED, Example, Rows, Unit
from motet.corpus.formats import LABELLED, TABLES, extension
from motet.corpus.lines import UTF_8
from motet.corpus.omissions import Omissions
from motet.corpus.phrasebook import is_phrasebook, read_phrasebook
from motet.corpus.tables import read_aligned, read_tsv
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair

_HEADING = "as a title or header"


@dataclass
class Corpus:
    name: str
    examples: list[Example] = field(default_factory=list)
    left_out: Omissions = field(default_factory=Omissions)
    languages: dict[str, str] = field(default_factory=dict)
    """The language that each column or label was read as, or SKIPPED."""

    def summary(self) -> str:
        return f"{self.name}: read {self.left_out.summary(len(self.examples), 'left out')}"


def read_corpus(
    spec: str,
    pair: str,
    columns: str | None = None,
    encoding: str = UTF_8,
    report: Callable[[str], None] = lambda _: None,
) -> list[Example]:
    """Reads one file of pairs, aligned files joined by commas, or the `phrasebook`.

    `report` gets a line that counts the pairs, and what was left out.
    """
    corpus = inspect_corpus(spec, pair, columns, encoding)
    report(corpus.summary())
    return corpus.examples


def read_with_warning(
    spec: str, pair: str, columns: str | None = None, encoding: str = UTF_8
) -> list[Example]:
    """Says on standard error what it left out, if it did."""
    corpus = inspect_corpus(spec, pair, columns, encoding)
    if corpus.left_out.counts.keys() - {_HEADING}:
        print(f"motet: warning: {corpus.summary()}", file=sys.stderr)
    return corpus.examples


def inspect_corpus(spec: str, pair: str, columns: str | None, encoding: str) -> Corpus:
    if is_phrasebook(spec):
        return Corpus(spec, read_phrasebook(pair))
    languages, paths = parse_pair(pair), paths_of(spec)
    if (units := read_units(paths, encoding)) is not None:
        return _Reader(spec, *languages, "unit").from_units(list(units))
    rows, references = read_rows(paths, encoding), max(len(paths) - 1, 1)
    return _Reader(spec, *languages, "row").from_rows(rows, columns, references)


def paths_of(spec: str) -> list[Path]:
    names = [spec] if Path(spec).expanduser().exists() else spec.split(",")
    return [Path(name.strip()) for name in names]


def read_units(paths: Sequence[Path], encoding: str) -> Iterable[Unit] | None:
    """The units, if the file is in a format that labels its texts."""
    read = None if paths[1:] else LABELLED.get(extension(paths[0]))
    return read(paths[0], encoding) if read else None


def read_rows(paths: Sequence[Path], encoding: str = UTF_8) -> list[list[str]]:
    """The cells of one table, or of aligned files, each on a single line."""
    if paths[1:]:
        rows = read_aligned(paths, encoding)
    else:
        rows = TABLES.get(extension(paths[0]), read_tsv)(paths[0], encoding)
    return [[*map(single_line, row)] for row in rows]


def first_full_row(rows: Rows) -> int:
    """The place of the header or the first pair. Above it there can only be titles."""
    return next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)


class _Reader:
    def __init__(self, name: str, source: str, target: str, entry: str) -> None:
        """`entry` is what the file is made of, for messages: `row` or `unit`."""
        self._corpus, self._entry = Corpus(name), entry
        self._source, self._target = source, target
        self._numbers: list[int] = []
        """Each example's row or unit in the file."""

    def from_rows(self, rows: list[list[str]], columns: str | None, references: int) -> Corpus:
        corpus, pair, top = self._corpus, (self._source, self._target), first_full_row(rows)
        first = rows[top] if rows else []
        header = header_columns(first, *pair)
        codes = header or [self._source, *[self._target] * references]
        if columns:
            codes = parse_columns(columns, *pair)
        if header or named_languages(first):
            check_header(corpus.name, first, codes)
            for number, row in enumerate(rows[: top + 1], 1):
                self._leave_out(_HEADING, number, row)
            rows[: top + 1] = [[]] * (top + 1)  # later rows keep their numbers
        used = [
            codes.index(self._source),
            *(at for at, code in enumerate(codes) if code == pair[1]),
        ]
        _check_widths(corpus.name, rows, needed=max(used[:2]) + 1, named=len(codes))
        for at in range(max(map(len, rows), default=0)):
            corpus.languages[f"column {at + 1}"] = codes[at] if at < len(codes) else SKIPPED

        kept = []
        for number, row in enumerate(rows, 1):
            if header and row == first:  # as where files were joined
                self._leave_out(_HEADING, number, row)
            elif self._add(number, row, codes):
                kept.append(row)
        self._require_examples()
        check_columns(corpus.name, kept, codes, used)
        self._check_drift()
        return corpus

    def from_units(self, units: Sequence[Unit]) -> Corpus:
        corpus, pair = self._corpus, (self._source, self._target)
        labellings = dict.fromkeys(unit.labels for unit in units)
        columns = labelled_columns(labellings, *pair)
        corpus.languages = {label: SKIPPED for labels in labellings for label in labels}
        for labels, codes in columns.items():
            corpus.languages.update(zip(labels, codes, strict=True))
        if corpus.languages and not columns:
            raise InputError(
                f"{corpus.name} does not have both {' and '.join(pair)} "
                f"(it has {', '.join(corpus.languages)[:200]}): "
                "check --pair, and that the file names its languages"
            )

        for number, unit in enumerate(units, 1):
            texts = [*map(single_line, unit.texts)]
            if unit.labels not in columns:
                self._leave_out(f"not in both {' and '.join(pair)}", number, texts)
            elif unit.flaw:
                self._leave_out(unit.flaw, number, texts)
            elif self._add(number, texts, columns[unit.labels]) and len(texts) > 2:
                source, references = corpus.examples[-1]  # regions that agree count once
                corpus.examples[-1] = Example(source, tuple(dict.fromkeys(references)))
        self._require_examples()
        for texts, code in zip(self._sides(), pair, strict=True):
            check_script(corpus.name, texts, code, "check --pair, and the file's own labels")
        self._check_drift()
        return corpus

    def _add(self, number: int, texts: Sequence[str], codes: Sequence[str]) -> bool:
        """Makes an example of the texts, or else counts them as left out."""
        sources, references = [], []
        for text, code in zip(texts, codes, strict=False):
            if text and code == self._source:
                sources.append(text)
            elif text and code == self._target:
                references.append(text)
        if not (sources and references):
            self._leave_out(UNTRANSLATED if sources else "without a source", number, texts)
            return False
        self._numbers.append(number)
        self._corpus.examples.append(Example(sources[0], tuple(references)))
        for other in [*dict.fromkeys(sources)][1:]:
            self._leave_out("as a further wording of a source", number, [other])
        return True

    def _leave_out(self, reason: str, number: int, texts: Sequence[str]) -> None:
        if any(texts):
            sample = " | ".join(filter(None, texts))
            self._corpus.left_out.add(reason, f"{self._entry} {number}: {sample}")

    def _sides(self) -> list[list[str]]:
        examples = self._corpus.examples
        return [[each.source for each in examples], [each.references[0] for each in examples]]

    def _require_examples(self) -> None:
        if not self._corpus.examples:
            reasons = self._corpus.left_out.reasons()
            raise InputError(
                f"{self._corpus.name} has no sentence pairs: each needs a source and a translation"
                + (f" (left out {reasons})" if reasons else "")
            )

    def _check_drift(self) -> None:
        if drift := find_drift(*self._sides()):
            at, shift = drift
            raise InputError(
                f"{self._corpus.name} falls out of line near {self._entry} {self._numbers[at]:,}: "
                f"from there, each translation is {abs(shift)} {self._entry}(s) "
                f"{'below' if shift > 0 else 'above'} its source. "
                "Restore the missing line, or remove the extra one"
            )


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
