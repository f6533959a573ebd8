"""The rows of a corpus file, and one sentence with its translations."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

Rows = Sequence[Sequence[str]]


class Example(NamedTuple):
    source: str
    references: tuple[str, ...]
    """One or more translations, none empty."""


def turned(examples: Iterable[Example]) -> list[Example]:
    """The same pairs in the other direction."""
    return [Example(text, (source,)) for source, references in examples for text in references]


def table_of(records: Sequence[Mapping[str, str]]) -> Rows:
    """A header of every key, and a row for each record."""
    header = [*dict.fromkeys(key for record in records for key in record)]
    return [header, *([record.get(key, "") for key in header] for record in records)]
