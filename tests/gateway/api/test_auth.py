"""Keys and rate limits, as two gateways on one Redis apply them."""

import asyncio
from contextlib import aclosing, suppress

import pytest

from motet_gateway.api.auth import Authenticator
from motet_gateway.errors import HttpError
from motet_gateway.store import open_store
from motet_gateway.store.keys import Keys
from motet_shared.errors import InputError, UnavailableError
from tests.stores import durable_redis

pytestmark = pytest.mark.anyio


@pytest.fixture
def redis(tmp_path_factory):
    with durable_redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
async def store(redis):
    async with aclosing(open_store(redis.url)) as store:
        yield store


async def status(authenticator, secret):
    try:
        await authenticator.check_key(secret)
    except HttpError as error:
        return error.status
    except UnavailableError:
        return 503
    return 200


async def test_a_key_works_from_its_making_to_its_revoking(store):
    authenticator, keys = Authenticator(store, required=True, admin_key=None), Keys(store)
    secret = await keys.create("app")
    assert await status(authenticator, secret) == 200
    assert [await status(authenticator, each) for each in (None, "", "other", secret[:-1])] == [
        403
    ] * 4
    await authenticator.refresh()
    await keys.revoke("app")
    await authenticator.refresh()
    assert await status(authenticator, secret) == 403


async def test_the_store_holds_no_secret(store):
    secret = await Keys(store).create("app")
    assert secret[-20:] not in repr(await store.items("keys"))


async def test_names_are_checked(store):
    keys = Keys(store)
    await keys.create("app")
    for mistake in (keys.create("app"), keys.create("two\nlines"), keys.revoke("other")):
        with pytest.raises(InputError):
            await mistake


async def test_gateways_share_a_keys_limit(store):
    gateways = [Authenticator(store, required=True, admin_key=None) for _ in range(2)]
    limited, other = await Keys(store).create("a", 30), await Keys(store).create("b", 30)
    statuses = await asyncio.gather(
        *(status(authenticator, limited) for authenticator in gateways * 25)
    )
    assert sorted(statuses) == [200] * 30 + [429] * 20
    assert await status(gateways[0], other) == 200
    with pytest.raises(HttpError) as refusal:
        await gateways[1].check_key(limited)
    assert 1 <= int(refusal.value.headers["Retry-After"]) <= 60


async def test_a_limit_ends_with_its_minute(store, monkeypatch):
    monkeypatch.setattr("motet_gateway.api.auth._WINDOW_SECONDS", 0.2)
    authenticator, secret = (
        Authenticator(store, required=True, admin_key=None),
        await Keys(store).create("a", 1),
    )
    await authenticator.refresh()
    assert await asyncio.gather(status(authenticator, secret), status(authenticator, secret)) == [
        200,
        429,
    ]
    await asyncio.sleep(0.25)
    assert await status(authenticator, secret) == 200


async def test_an_outage_admits_only_known_keys_and_still_limits_them(store, redis):
    authenticator, late, lenient = (
        Authenticator(store, required, None) for required in (True, True, False)
    )
    secret = await Keys(store).create("app", per_minute=2)
    await authenticator.refresh()
    redis.kill()
    assert await status(authenticator, secret) == 200
    with suppress(UnavailableError):
        await authenticator.refresh()
    assert [await status(authenticator, secret) for _ in range(2)] == [200, 429]
    assert await status(authenticator, secret[:-8] + "0" * 8) == await status(late, secret) == 503
    assert await status(lenient, secret) == 200
    with pytest.raises(UnavailableError):
        (await lenient.check_key(secret)).check_writable()


async def test_where_keys_are_not_required_an_unknown_one_is_no_key(store):
    authenticator = Authenticator(store, required=False, admin_key=None)
    assert [await status(authenticator, each) for each in (None, "anything", "motet_0")] == [
        200
    ] * 3
    limited = await Keys(store).create("app", per_minute=1)
    assert [await status(authenticator, limited) for _ in range(2)] == [200, 429]
