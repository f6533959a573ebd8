"""The corrections that an operator has chosen to keep, as a corpus."""

import csv
import io
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from motet_gateway.store import Drop, Put, Store
from motet_shared.languages import parse_pair


class Correction(Struct, frozen=True, array_like=True):
    source: str
    translation: str


def corrections_table(pair: str) -> str:
    return "corrections/{}-{}".format(*parse_pair(pair))


def keep_correction(pair: str, item_id: str, correction: Correction) -> Put:
    return Put(corrections_table(pair), {item_id: msgspec.msgpack.encode(correction)})


async def read_corrections(store: Store, pair: str) -> list[Correction]:
    """In the order of their ids, which is oldest first."""
    entries = await store.items(corrections_table(pair))
    return [msgspec.msgpack.decode(entries[key], type=Correction) for key in sorted(entries)]


async def delete_corrections(store: Store, pair: str) -> int:
    count = await store.size(corrections_table(pair))
    await store.write([Drop(corrections_table(pair))])
    return count


def corpus_text(corrections: Iterable[Correction]) -> str:
    """TSV, quoted as a spreadsheet would, with one line for each correction."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([_cell(each.source), _cell(each.translation)] for each in corrections)
    return text.getvalue()


def _cell(text: str) -> str:
    text = " ".join(text.split())
    # A space stops a spreadsheet from taking it for a formula, and training ignores it.
    return f" {text}" if text.startswith(("=", "+", "-", "@")) else text
