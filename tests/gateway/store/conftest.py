from contextlib import aclosing

import pytest

from motet_gateway.store import open_store
from tests.stores import durable_redis


@pytest.fixture
def server(tmp_path_factory):
    with durable_redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(params=["sqlite", "redis"])
def address(request, tmp_path):
    if request.param == "redis":
        return request.getfixturevalue("server").url
    return str(tmp_path / "new folder" / "store.sqlite")


@pytest.fixture
async def store(address):
    async with aclosing(open_store(address)) as store:
        yield store
