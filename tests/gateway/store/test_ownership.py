"""What keys own, and how much, on both stores."""

import asyncio
import hashlib
from contextlib import aclosing

import pytest

from motet_gateway.api.auth import Authenticator
from motet_gateway.errors import HttpError
from motet_gateway.store import (
    Put,
    deepl_glossaries,
    files,
    glossaries,
    memories,
    open_store,
    quotas,
)
from motet_gateway.store.deepl_glossaries import DeeplGlossaries
from motet_gateway.store.files import Files, FileState
from motet_gateway.store.glossaries import Glossaries
from motet_gateway.store.keys import Keys
from motet_gateway.store.memories import MemoryId, MemoryStore
from motet_gateway.store.owners import KEYLESS, Owner
from motet_gateway.store.quotas import Quotas
from motet_gateway.store.removal import delete_key, prune
from motet_shared.errors import InputError

pytestmark = pytest.mark.anyio

TEA = {"茶": "Oolong"}
LARGE = "x" * 400_000
RELEASED_SECRET = "motet_" + "ab" * 24


async def add_glossary(store, owner, name, text="Oolong"):
    await Glossaries(store).save(owner, name, {"茶": text})


async def add_deepl_glossary(store, owner, name, text="Oolong"):
    await DeeplGlossaries(store).create(owner, name, {"zh-en": {"茶": text}})


async def add_memory(store, owner, name, text="Oolong"):
    await MemoryStore(store).create(MemoryId.of(owner, name))
    await MemoryStore(store).write(MemoryId.of(owner, name), "zh-en", {"id": text.encode()})


KINDS = add_glossary, add_deepl_glossary, add_memory


async def add_one_of_each(store, owner):
    for add in KINDS:
        await add(store, owner, "tea")


async def counts(store, owner):
    listings = Glossaries(store).all, DeeplGlossaries(store).all, MemoryStore(store).headers
    return [len(await listing(owner)) for listing in listings]


async def owner_of(store, secret):
    return await Authenticator(store, required=False, admin_key=None).check_key(secret)


async def add_released_key(store):
    """As the first release wrote a key and its glossary."""
    key, table = (
        hashlib.sha256(text.encode()).hexdigest()
        for text in (RELEASED_SECRET, f"glossaries {RELEASED_SECRET}")
    )
    record = b'{"name":"app","created":1.0,"per_minute":5}'
    glossary = Put(f"glossaries:{table}", {"tea": '{"茶":"Oolong"}'.encode()})
    await store.write([Put("keys", {key: record}), glossary])


@pytest.mark.parametrize("steps", ["rotate", "revoke rotate", "revoke create"])
async def test_a_replaced_key_passes_its_data_on_and_opens_nothing(store, steps):
    old = await Keys(store).create("app")
    await add_one_of_each(store, first := await owner_of(store, old))
    for step in steps.split():
        new = await getattr(Keys(store), step)("app")
    assert await owner_of(store, new) == await Keys(store).owner(new) == first
    assert await counts(store, first) == [1, 1, 1]
    with pytest.raises(HttpError, match="revoked"):
        await owner_of(store, old)
    with pytest.raises(InputError, match="revoked"):
        await Keys(store).owner(old)


@pytest.mark.parametrize("is_used", [True, False])
async def test_a_released_key_is_rotated_with_its_glossary_once_its_secret_is_seen(store, is_used):
    await add_released_key(store)
    for refused in Keys(store).rotate("app"), prune(store, dry_run=False):
        with pytest.raises(InputError, match="since the upgrade"):
            await refused
    if is_used:
        await owner_of(store, RELEASED_SECRET)
    else:
        await Keys(store).revoke("app")
        await Keys(store).link(RELEASED_SECRET)
    new = await Keys(store).rotate("app")
    assert await Glossaries(store).all(await owner_of(store, new)) == {"tea": TEA}
    assert (await Keys(store).find(new)).per_minute == 5


async def test_deleting_a_key_leaves_nothing_of_it(store):
    await add_one_of_each(store, await owner_of(store, await Keys(store).create("other")))
    before = sorted(await store.tables())
    owner = await owner_of(store, await Keys(store).create("app"))
    await add_one_of_each(store, owner)
    await Files(store).reserve("secret", owner.files, 1)
    await Files(store).update("secret", FileState("a.txt", owner.files), b"text")
    await delete_key(store, "app")
    assert sorted(await store.tables()) == before


async def test_pruning_deletes_only_what_no_issued_key_holds(store):
    kept = [await owner_of(store, await Keys(store).create(name)) for name in ("live", "revoked")]
    await Keys(store).revoke("revoked")
    for owner in (*kept, KEYLESS):
        await add_one_of_each(store, owner)
    before = sorted(await store.tables())
    await add_one_of_each(store, invented := Owner.invented("any"))
    await prune(store, dry_run=True)
    assert await counts(store, invented) == [1, 1, 1]
    await prune(store, dry_run=False)
    assert sorted(await store.tables()) == before


@pytest.mark.parametrize("add", KINDS)
async def test_invented_keys_share_one_quota(store, add, monkeypatch):
    monkeypatch.setattr(quotas, "INVENTED_MIB", 1)
    for secret in "ab":
        await add(store, await owner_of(store, secret), "large", LARGE)
    with pytest.raises(InputError, match="1 MiB between them"):
        await add(store, await owner_of(store, "c"), "large", LARGE)
    for secret in None, await Keys(store).create("app"):
        await add(store, await owner_of(store, secret), "large", LARGE)


async def test_a_key_has_its_own_quota_and_gets_back_what_it_deletes(store):
    owner = await owner_of(store, await Keys(store).create("app", storage_mib=1))
    for add in KINDS[1:]:
        await add(store, owner, "large", LARGE)
    with pytest.raises(InputError, match="can store 1 MiB"):
        await add_glossary(store, owner, "large", LARGE)
    await Keys(store).set_storage("app", 2)
    for _ in range(4):
        await add_glossary(store, owner, "large", LARGE)
    await Keys(store).set_storage("app", 1)
    await Glossaries(store).delete(owner, "large")
    await DeeplGlossaries(store).delete(owner, *await DeeplGlossaries(store).all(owner))
    await MemoryStore(store).delete(MemoryId.of(owner, "large"))
    assert await Quotas(store).usage(owner.id) == (0, 1)


async def test_writers_at_once_cannot_pass_a_limit(store, address, monkeypatch):
    monkeypatch.setattr(glossaries, "MAX_GLOSSARIES", 3)
    monkeypatch.setattr(deepl_glossaries, "MAX_GLOSSARIES", 3)
    monkeypatch.setattr(memories, "MAX_MEMORIES", 3)
    async with aclosing(open_store(address)) as rival:
        stores = enumerate((store, rival) * 3)
        writes = [add(each, KEYLESS, f"n{at}") for at, each in stores for add in KINDS]
        results = await asyncio.gather(*writes, return_exceptions=True)
    assert sum(isinstance(each, InputError) for each in results) == 9
    assert await counts(store, KEYLESS) == [3, 3, 3]


async def test_files_without_an_issued_key_leave_room_for_the_rest(store, monkeypatch):
    monkeypatch.setattr(files, "UNISSUED_QUOTA", files.Quota(2, 100))
    for secret in None, "a", await Keys(store).create("app"):
        await Files(store).reserve(str(secret), (await owner_of(store, secret)).files, 1)
    with pytest.raises(HttpError, match="without an issued key"):
        await Files(store).reserve("b", Owner.invented("b").files, 1)


async def test_invented_keys_share_a_days_corrections(store, monkeypatch):
    monkeypatch.setattr(quotas, "CORRECTION_MIB_A_DAY", 1)
    issued = await Keys(store).create("app")
    for secret in "a", "b", issued:
        await Quotas(store).allow_correction((await owner_of(store, secret)).id, LARGE)
    with pytest.raises(HttpError, match="a day"):
        await Quotas(store).allow_correction(Owner.invented("c").id, LARGE)
