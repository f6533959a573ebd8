"""The rows of a corpus file, and one sentence with its translations."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Rows = Sequence[Sequence[str]]


class Example(NamedTuple):
    source: str
    references: tuple[str, ...]
    """One or more translations, none empty."""


def table_of(records: Sequence[Mapping[str, str]]) -> Rows:
    """A header of every key, and a row for each record."""
    header = [*dict.fromkeys(key for record in records for key in record)]
    return [header, *([record.get(key, "") for key in header] for record in records)]
