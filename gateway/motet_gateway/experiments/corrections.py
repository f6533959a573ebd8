"""The corrections that an operator has chosen to keep, as a corpus."""

import csv
from collections.abc import Iterable
from typing import TextIO

import msgspec
from msgspec import Struct

from motet_gateway.store import Store


class Correction(Struct, frozen=True, array_like=True):
    source: str
    translation: str


def corrections_table(pair: str) -> str:
    return f"corrections/{pair}"


async def read_corrections(store: Store, pair: str) -> dict[str, Correction]:
    """By id, which puts the oldest first."""
    entries = await store.items(corrections_table(pair))
    return {key: msgspec.msgpack.decode(entries[key], type=Correction) for key in sorted(entries)}


def write_corpus(corrections: Iterable[Correction], file: TextIO) -> None:
    """TSV, quoted as a spreadsheet would, with one line for each correction."""
    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    writer.writerows([_cell(each.source), _cell(each.translation)] for each in corrections)


def _cell(text: str) -> str:
    text = " ".join(text.split())
    # A space stops a spreadsheet from taking it for a formula, and training ignores it.
    return f" {text}" if text.startswith(("=", "+", "-", "@")) else text
