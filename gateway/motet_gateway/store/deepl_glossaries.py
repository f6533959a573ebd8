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

from motet_gateway.errors import HttpError
from motet_gateway.store import Change, Delete, Put, Store
from motet_gateway.store.glossaries import Entries, Glossaries
from motet_gateway.store.owners import Owner
from motet_gateway.store.quotas import Quotas
from motet_shared.errors import InputError
from motet_shared.languages import resolve_language

MAX_GLOSSARIES = 1_000
"""DeepL's own limit. Its clients delete their oldest glossary only when they near it."""
PREFIX = "deepl-glossaries:"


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
        self._quotas = Quotas(store)

    async def all(self, owner: Owner) -> dict[str, GlossaryInfo]:
        """By id, oldest first."""
        glossaries = {}
        for label, value in sorted((await self._store.items(_index(owner))).items()):
            glossary_id, _, pair = label.partition("/")
            if not pair:
                heading = msgspec.json.decode(value, type=_Heading)
                glossaries[label] = GlossaryInfo(label, heading.name, heading.created, {})
            elif glossary_id in glossaries:
                glossaries[glossary_id].sizes[pair] = int(value)
        return dict(sorted(glossaries.items(), key=lambda item: item[1].created))

    async def find(self, owner: Owner, glossary_id: str) -> GlossaryInfo:
        if glossary := (await self.all(owner)).get(glossary_id):
            return glossary
        raise HttpError(404, "this key has no such glossary: GET /v3/glossaries lists its own")

    async def requested(
        self, owner: Owner, ids: Iterable[str | None], source: str | None, target: str
    ) -> Entries:
        """The entries that a translation asks for. An id can also be a name from /glossaries."""
        entries: Entries = {}
        for each in filter(None, ids):
            if await self._store.get(_index(owner), each) is None:
                entries |= await self._named.named(owner, each)
                continue
            if not source:
                raise InputError("a glossary is for one source language: send `source_lang`")
            pair = f"{resolve_language(source)}-{resolve_language(target)}"
            if not (found := await self.entries(owner, each, pair)):
                raise InputError(f"the glossary {each} has no dictionary for {pair}: use another")
            entries |= found
        return entries

    async def entries(self, owner: Owner, glossary_id: str, pair: str) -> Entries | None:
        stored = await self._store.get(_dictionaries(owner), f"{glossary_id}/{pair}")
        return None if stored is None else msgspec.json.decode(stored, type=Entries)

    async def create(
        self, owner: Owner, name: str, dictionaries: Mapping[str, Entries]
    ) -> GlossaryInfo:
        sizes = {pair: len(entries) for pair, entries in dictionaries.items()}
        glossary = GlossaryInfo(str(uuid4()), name, time.time(), sizes)

        async def plan() -> list[Change]:
            if len(await self.all(owner)) >= MAX_GLOSSARIES:
                raise InputError(f"this key has {MAX_GLOSSARIES:,} glossaries: delete one first")
            return _puts(owner, glossary, dictionaries)

        await self._quotas.write(owner.id, plan)
        return glossary

    async def replace_dictionaries(
        self, owner: Owner, glossary_id: str, dictionaries: Mapping[str, Entries]
    ) -> None:
        async def plan() -> list[Change]:
            return _puts(owner, await self.find(owner, glossary_id), dictionaries)

        await self._quotas.write(owner.id, plan)

    async def amend(
        self,
        owner: Owner,
        glossary_id: str,
        name: str | None,
        added: Mapping[str, Entries],
        limit: int,
    ) -> None:
        """Gives a glossary any new name, and adds entries to its dictionaries."""

        async def plan() -> list[Change]:
            glossary = await self.find(owner, glossary_id)
            dictionaries = {
                pair: (await self.entries(owner, glossary_id, pair) or {}) | entries
                for pair, entries in added.items()
            }
            if any(len(entries) > limit for entries in dictionaries.values()):
                raise InputError(f"a dictionary holds up to {limit:,} entries: add fewer")
            return _puts(owner, glossary._replace(name=name or glossary.name), dictionaries)

        await self._quotas.write(owner.id, plan)

    async def delete(self, owner: Owner, glossary_id: str) -> None:
        async def plan() -> list[Change]:
            pairs = (await self.find(owner, glossary_id)).sizes
            changes = [each for pair in pairs for each in _removal(owner, glossary_id, pair)]
            return [*changes, Delete(_index(owner), glossary_id)]

        await self._quotas.write(owner.id, plan)

    async def delete_dictionary(self, owner: Owner, glossary_id: str, pair: str) -> None:
        async def plan() -> list[Change]:
            return _removal(owner, glossary_id, pair)

        await self._quotas.write(owner.id, plan)


def _puts(
    owner: Owner, glossary: GlossaryInfo, dictionaries: Mapping[str, Entries]
) -> list[Change]:
    """Writes the glossary's heading, and these dictionaries in place of any for their pairs."""
    labelled = {f"{glossary.id}/{pair}": entries for pair, entries in dictionaries.items()}
    index = {label: b"%d" % len(entries) for label, entries in labelled.items()}
    index[glossary.id] = msgspec.json.encode(_Heading(glossary.name, glossary.created))
    encoded = {label: msgspec.json.encode(entries) for label, entries in labelled.items()}
    return [Put(_dictionaries(owner), encoded), Put(_index(owner), index)]


def _removal(owner: Owner, glossary_id: str, pair: str) -> list[Change]:
    return [Delete(table(owner), f"{glossary_id}/{pair}") for table in (_index, _dictionaries)]


def _index(owner: Owner) -> str:
    return PREFIX + owner.deepl_glossaries


def _dictionaries(owner: Owner) -> str:
    return _index(owner) + "/entries"
