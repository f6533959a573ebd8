"""The corrections that an operator has chosen to keep, as a corpus."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from motet_gateway.memories.files import tsv_text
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
    return tsv_text((each.source, each.translation) for each in corrections)
