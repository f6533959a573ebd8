"""Deletes everything that a key has stored, or that no issued key holds."""

from motet_gateway.store import Drop, Store, deepl_glossaries, glossaries, memories
from motet_gateway.store.files import Files
from motet_gateway.store.keys import Keys
from motet_gateway.store.owners import KEYLESS, Owner
from motet_gateway.store.quotas import INVENTED, Quotas
from motet_shared.errors import InputError

_PREFIXES = (glossaries.PREFIX, deepl_glossaries.PREFIX, memories.PREFIX)


async def delete_key(store: Store, name: str) -> None:
    """The key's record goes last, so that a deletion that fails can be run again."""
    keys = Keys(store)
    owner = (await keys.named(name)).owner
    if any(key.name == name for key in (await keys.by_digest()).values()):
        await keys.revoke(name)
    if owner:
        await _drop(store, [each for each in await _tables(store) if _hash(each) in _hashes(owner)])
        await Files(store).delete_all(owner)
        await Quotas(store).close(owner.id)
    await keys.forget(name)


async def prune(store: Store, dry_run: bool) -> list[str]:
    """Deletes the data of invented keys and of keys that are gone. Returns its tables."""
    tables = await _tables(store)  # first, so that a key made meanwhile is safe
    keys = [*(await Keys(store).by_digest()).values(), *await Keys(store).revoked()]
    if unlinked := sorted(key.name for key in keys if not key.owner):
        raise InputError(
            f"the data of {', '.join(unlinked)} cannot be told from the rest, since it has not "
            "been used since the upgrade: use each such key once, or delete it"
        )
    owners = [KEYLESS, *(key.owner for key in keys if key.owner)]
    kept = set[str]().union(*map(_hashes, owners))
    unowned = [table for table in tables if _hash(table) not in kept]
    if not dry_run:
        await _drop(store, unowned)
        await Quotas(store).close(INVENTED)
    return unowned


async def _tables(store: Store) -> list[str]:
    return [table for table in await store.tables() if table.startswith(_PREFIXES)]


async def _drop(store: Store, tables: list[str]) -> None:
    for table in tables:
        if table.startswith(memories.PREFIX):
            stored = memories.MemoryStore(store)
            for name in await store.items(table):
                await stored.delete(memories.MemoryId(_hash(table), name))
        await store.write([Drop(table)])


def _hashes(owner: Owner) -> set[str]:
    return {owner.id, owner.glossaries, owner.deepl_glossaries}


def _hash(table: str) -> str:
    return table.partition(":")[2].partition("/")[0]
