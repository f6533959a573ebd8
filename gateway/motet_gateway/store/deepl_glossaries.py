"""Glossaries as DeepL's API has them: an id, a name, and a dictionary for each language pair.

A key's index holds each glossary's heading under its id, and each dictionary's size under
`ID/PAIR`. The entries are in a table of their own, so that a listing does not read them.
"""

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from uuid import uuid4

import msgspec
from msgspec import Struct

from motet_gateway.store import Change, Delete, Put, Store
from motet_gateway.store.glossaries import Entries, Glossaries
from motet_gateway.store.keys import digest
from motet_shared.errors import InputError
from motet_shared.languages import resolve_language

MAX_GLOSSARIES = 1_000
"""DeepL's own limit. Its clients delete their oldest glossary only when they near it."""


class _Heading(Struct, frozen=True):
    name: str
    created: float


class GlossaryInfo(NamedTuple):
    id: str
    name: str
    created: float
    sizes: dict[str, int]
    """The number of entries for each pair."""


class DeeplGlossaries:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._named = Glossaries(store)

    async def all(self, key: str | None) -> dict[str, GlossaryInfo]:
        """By id, oldest first."""
        glossaries = {}
        for label, value in sorted((await self._store.items(_index(key))).items()):
            glossary_id, _, pair = label.partition("/")
            if not pair:
                heading = msgspec.json.decode(value, type=_Heading)
                glossaries[label] = GlossaryInfo(label, heading.name, heading.created, {})
            elif glossary_id in glossaries:
                glossaries[glossary_id].sizes[pair] = int(value)
        return dict(sorted(glossaries.items(), key=lambda item: item[1].created))

    async def requested(
        self, key: str | None, ids: Iterable[str | None], source: str | None, target: str
    ) -> Entries:
        """The entries that a translation asks for. An id can also be a name from /glossaries."""
        entries: Entries = {}
        for each in filter(None, ids):
            if await self._store.get(_index(key), each) is None:
                entries |= await self._named.named(key, each)
                continue
            if not source:
                raise InputError("a glossary is for one source language: send `source_lang`")
            pair = f"{resolve_language(source)}-{resolve_language(target)}"
            if not (found := await self.entries(key, each, pair)):
                raise InputError(f"the glossary {each} has no dictionary for {pair}: use another")
            entries |= found
        return entries

    async def entries(self, key: str | None, glossary_id: str, pair: str) -> Entries | None:
        stored = await self._store.get(_dictionaries(key), f"{glossary_id}/{pair}")
        return None if stored is None else msgspec.json.decode(stored, type=Entries)

    async def create(
        self, key: str | None, name: str, dictionaries: Mapping[str, Entries]
    ) -> GlossaryInfo:
        if len(await self.all(key)) >= MAX_GLOSSARIES:
            raise InputError(f"this key has {MAX_GLOSSARIES:,} glossaries: delete one first")
        return await self.update(
            key, GlossaryInfo(str(uuid4()), name, time.time(), {}), dictionaries
        )

    async def update(
        self, key: str | None, glossary: GlossaryInfo, dictionaries: Mapping[str, Entries]
    ) -> GlossaryInfo:
        """Writes the glossary's name, and these dictionaries in place of any for their pairs."""
        labelled = {f"{glossary.id}/{pair}": entries for pair, entries in dictionaries.items()}
        index = {label: b"%d" % len(entries) for label, entries in labelled.items()}
        index[glossary.id] = msgspec.json.encode(_Heading(glossary.name, glossary.created))
        changes = [
            Put(_dictionaries(key), {label: msgspec.json.encode(entries)})
            for label, entries in labelled.items()
        ]
        await self._store.write([*changes, Put(_index(key), index)])
        sizes = {pair: len(entries) for pair, entries in dictionaries.items()}
        return glossary._replace(sizes=glossary.sizes | sizes)

    async def add_entries(
        self, key: str | None, glossary_id: str, pair: str, added: Entries, limit: int
    ) -> None:
        """Adds to a dictionary, and loses nothing that another caller adds meanwhile."""
        table, label = _dictionaries(key), f"{glossary_id}/{pair}"
        while True:
            old = await self._store.get(table, label)
            entries = msgspec.json.decode(old or b"{}", type=Entries) | added
            if len(entries) > limit:
                raise InputError(f"a dictionary holds up to {limit:,} entries: add fewer")
            if await self._store.swap(table, label, old, msgspec.json.encode(entries)):
                break
        await self._store.write([Put(_index(key), {label: b"%d" % len(entries)})])

    async def delete(self, key: str | None, glossary: GlossaryInfo) -> None:
        changes = [each for pair in glossary.sizes for each in _removal(key, glossary.id, pair)]
        await self._store.write([*changes, Delete(_index(key), glossary.id)])

    async def delete_dictionary(self, key: str | None, glossary_id: str, pair: str) -> None:
        await self._store.write(_removal(key, glossary_id, pair))


def _removal(key: str | None, glossary_id: str, pair: str) -> list[Change]:
    return [Delete(table(key), f"{glossary_id}/{pair}") for table in (_index, _dictionaries)]


def _index(key: str | None) -> str:
    return "deepl-glossaries:" + digest(f"deepl {key or ''}")


def _dictionaries(key: str | None) -> str:
    return _index(key) + "/entries"
