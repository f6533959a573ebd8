"""A glossary's entries as DeepL's API sends them: one text, in TSV or CSV."""

import csv
import io
from collections.abc import Iterator
from typing import Literal

from motet_gateway.api.schemas import MAX_GLOSSARY_ENTRIES
from motet_gateway.store.glossaries import Entries
from motet_shared.errors import InputError
from motet_shared.languages import resolve_language

MAX_TERM_CHARACTERS = 1_024

EntriesFormat = Literal["tsv", "csv"]


def parse_entries(text: str, format: EntriesFormat, pair: str) -> Entries:
    """A CSV row may name its two languages. It is left out unless they are the pair's."""
    entries: Entries = {}
    for number, cells in _rows(text.removeprefix("\ufeff"), format):
        if format == "csv" and len(cells) == 4:
            if "-".join(map(resolve_language, cells[2:])) != pair:
                continue
            del cells[2:]
        if len(cells) != 2 or not all(cells):
            separator = "a tab" if format == "tsv" else "a comma"
            raise InputError(
                f"line {number} of `entries` is not an entry: "
                f"give a term, {separator} and its translation"
            )
        if max(map(len, cells)) > MAX_TERM_CHARACTERS:
            raise InputError(
                f"line {number} of `entries` has over {MAX_TERM_CHARACTERS:,} characters in a term "
                "or a translation: shorten it"
            )
        if entries.setdefault(cells[0], cells[1]) != cells[1]:
            raise InputError(f"line {number} of `entries` translates a term again: keep only one")
    if not entries:
        raise InputError(f"`entries` has no entry for {pair}: give at least one")
    if len(entries) > MAX_GLOSSARY_ENTRIES:
        raise InputError(f"a dictionary holds up to {MAX_GLOSSARY_ENTRIES:,} entries: send fewer")
    return entries


def entries_as_tsv(entries: Entries) -> str:
    return "\n".join(f"{term}\t{translation}" for term, translation in entries.items())


def _rows(text: str, format: EntriesFormat) -> Iterator[tuple[int, list[str]]]:
    """The line's number and the cells, of each row that has any. In TSV, quotes are text."""
    lines = io.StringIO(text, newline="")
    reader = (
        csv.reader(lines, skipinitialspace=True, strict=True)
        if format == "csv"
        else csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    )
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(
            f"line {reader.line_num} of `entries` is not {format.upper()} ({error}): correct it"
        ) from None
