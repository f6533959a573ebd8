"""Two gateways' jobs on one real store, with a service that translates when it is told to."""

import asyncio
from contextlib import aclosing
from types import SimpleNamespace

import pytest

from motet_gateway.documents import jobs as job_module
from motet_gateway.documents.document import SourceFile
from motet_gateway.documents.jobs import FileJobs, Upload
from motet_gateway.errors import HttpError
from motet_gateway.store import files as file_module
from motet_gateway.store import open_store
from motet_gateway.store.files import Files, Quota
from motet_gateway.store.owners import Owner
from motet_gateway.translation.options import Translation, TranslationOptions
from motet_shared.errors import UnavailableError
from tests.stores import durable_redis

pytestmark = pytest.mark.anyio

UPLOAD = Upload(SourceFile("a.txt", b"tea", "en", "zh"), "text", TranslationOptions("en", "zh"))


class Service:
    def __init__(self):
        self.is_open, self.failures = asyncio.Event(), 0
        self.is_open.set()

    async def directions(self):
        return SimpleNamespace(models=lambda *_: (), check_named=lambda _: None)

    async def translate(self, texts, options):
        assert options.is_private
        await self.is_open.wait()
        if self.failures:
            self.failures -= 1
            raise UnavailableError("no decoder answered")
        return SimpleNamespace(translations=[Translation(text.upper(), "") for text in texts])


@pytest.fixture(scope="module", params=["sqlite", "redis"])
def address(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    if request.param == "sqlite":
        yield str(folder / "store.sqlite")
    else:
        with durable_redis(folder) as server:
            yield server.url


@pytest.fixture
def service():
    return Service()


@pytest.fixture
async def gateways(address, service):
    async with aclosing(open_store(address)) as first, aclosing(open_store(address)) as second:
        both = [FileJobs(service, Files(store)) for store in (first, second)]
        yield both
        for each in both:
            await each.aclose()


async def test_any_gateway_has_a_files_state_and_result(gateways, service):
    service.is_open.clear()
    job = await gateways[0].start("shared", Owner.of("key"), UPLOAD)
    assert (await gateways[1].state("shared")).status == "translating"
    service.is_open.set()
    await job
    assert (await gateways[1].state("shared")).status == "done"
    assert await gateways[1].files.content("shared") == b"TEA"


async def test_a_file_expires(gateways, monkeypatch):
    monkeypatch.setattr(file_module, "KEEP_SECONDS", 0.05)
    await (await gateways[0].start("brief", Owner.of("key"), UPLOAD))
    await asyncio.sleep(0.1)
    assert await gateways[1].state("brief") is await gateways[1].files.content("brief") is None


@pytest.mark.parametrize("quota", [Quota(2, 100), Quota(100, 6)])
async def test_only_a_downloaded_file_makes_room(gateways, monkeypatch, quota):
    async def translate(number):
        await (await gateways[number % 2].start(f"{quota}{number}", Owner.of(str(quota)), UPLOAD))

    monkeypatch.setattr(file_module, "OWNER_QUOTA", quota)
    await translate(0), await translate(1)
    with pytest.raises(HttpError, match="this key holds up to"):
        await translate(2)
    await (await gateways[0].start("another's", Owner.of("another key"), UPLOAD))
    await gateways[0].files.mark_downloaded(f"{quota}1")
    await translate(2)
    kept = [await gateways[0].files.content(f"{quota}{number}") for number in range(3)]
    assert kept == [b"TEA", None, b"TEA"]


async def test_one_key_cannot_take_every_place(gateways, service, monkeypatch):
    monkeypatch.setattr(job_module, "MAX_JOBS", 2)
    service.is_open.clear()
    await gateways[0].start("first", Owner.of("a"), UPLOAD)
    with pytest.raises(HttpError, match="too many files"):
        await gateways[0].start("second", Owner.of("a"), UPLOAD)
    await gateways[0].start("third", Owner.of("b"), UPLOAD)


async def test_a_short_outage_is_waited_out_and_a_long_one_is_reported(
    gateways, service, monkeypatch
):
    monkeypatch.setattr(job_module, "_RETRY_SECONDS", (0, 0))
    service.failures = 2
    await (await gateways[0].start("short", Owner.of("key"), UPLOAD))
    service.failures = 3
    with pytest.raises(UnavailableError):
        await (await gateways[0].start("long", Owner.of("key"), UPLOAD))
    assert (await gateways[1].state("long")).error == "no decoder answered"


async def test_the_file_of_a_gateway_that_stops_or_dies_is_an_error(gateways, service, monkeypatch):
    service.is_open.clear()
    await gateways[0].start("stopped", Owner.of("key"), UPLOAD)
    with monkeypatch.context() as patch:
        patch.setattr(job_module, "_SILENT_SECONDS", 0)
        assert "upload it again" in (await gateways[1].state("stopped")).error
    await gateways[0].aclose()
    assert "upload it again" in (await gateways[1].state("stopped")).error
