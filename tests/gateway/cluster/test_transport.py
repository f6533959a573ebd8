"""The HTTP transport, against replicas that misbehave in ways that real ones cannot be made to."""

import asyncio
import time
from contextlib import AsyncExitStack

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from motet_gateway.cluster.transport import HttpTransport
from motet_gateway.translation.run import Run
from motet_shared.cards import ModelId
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.serving import wire
from motet_shared.serving.context import CURRENT, Context, SizeClass
from motet_shared.stages import DECODE, ServiceError
from motet_shared.strategy import Decoding
from tests.cards import model_card

pytestmark = pytest.mark.anyio

MODEL = ModelId("zh-en", "1")


class Echo:
    """A decoder that gives each sentence back. It fails on the word `poison`."""

    def __init__(self, system, delay=0.0, status=200):
        self.card = model_card([system])
        self.delay, self.status = delay, status
        self.headers = []

    async def answer(self, request):
        if request.method == "GET":
            return web.Response(body=wire.encode(wire.Inventory("decoder", (self.card,), (MODEL,))))
        self.headers.append(request.headers)
        items = wire.decode_call(await request.read(), DECODE).items
        await asyncio.sleep(self.delay)
        status = 500 if Sentence(("poison",)) in items else self.status
        lists = [NBest.of([item.tokens]) for item in items]
        return web.Response(body=wire.encode(lists), status=status)


@pytest.fixture
async def connect(tmp_path):
    async with AsyncExitStack() as held:

        async def connect(*replicas):
            servers = [await held.enter_async_context(RawTestServer(r.answer)) for r in replicas]
            (tmp_path / "list").write_text("\n".join(str(each.make_url("")) for each in servers))
            transport = HttpTransport([f"file:{tmp_path / 'list'}"])
            await held.enter_async_context(transport.connected())
            return transport

        yield connect


async def decode(transport, word="a", seconds=60):
    CURRENT.set(Context((word,), time.monotonic() + seconds))
    [nbest] = await transport.call(DECODE, MODEL, Decoding("phrase"), [Sentence((word,))])
    return nbest.hypothesis(0)[0]


async def test_calls_go_to_the_least_busy_that_holds_the_system(connect):
    slow, quick, other = Echo("phrase", delay=1), Echo("phrase"), Echo("hiero")
    transport = await connect(slow, quick, other)
    calls = []
    for _ in range(6):
        calls.append(asyncio.create_task(decode(transport)))
        await asyncio.wait(calls[-1:], timeout=0.1)
    await asyncio.gather(*calls)
    assert len(slow.headers) < len(quick.headers)
    assert slow.headers
    assert not other.headers


async def test_a_batch_carries_the_ids_and_the_latest_deadline_of_its_requests(connect):
    replica = Echo("phrase")
    transport = await connect(replica)
    await asyncio.gather(decode(transport, "a", 10), decode(transport, "b", 50))
    [headers] = replica.headers
    assert headers["x-request-id"] == "a,b"
    assert 10 < float(headers["motet-timeout"]) <= 50


async def test_a_replica_that_only_fails_is_left_out(connect):
    broken = Echo("phrase", status=500)
    transport = await connect(broken, Echo("phrase"))
    assert [await decode(transport) for _ in range(6)] == ["a"] * 6
    assert len(broken.headers) == 1


async def test_a_stuck_call_leaves_time_for_another_replica(connect):
    transport = await connect(Echo("phrase", delay=2), Echo("phrase"))
    assert [await decode(transport, seconds=1.5) for _ in range(2)] == ["a", "a"]


async def test_a_bad_sentence_fails_alone_and_costs_no_replica(connect):
    transport = await connect(Echo("phrase"), Echo("phrase"))
    calls = (decode(transport, word) for word in ("a", "poison", "b"))
    first, second, third = await asyncio.gather(*calls, return_exceptions=True)
    assert (first, type(second), third) == ("a", ServiceError, "b")
    assert len(transport.registry.available("decoder:phrase", MODEL)) == 2


async def test_a_late_decoder_leaves_time_to_answer_without_it(connect):
    late = Echo("phrase", delay=2)
    run = Run(await connect(late), late.card, [Sentence(("a",))])

    async def decode_in_time():
        CURRENT.set(Context(("a",), time.monotonic() + 1))
        await run.decode(Decoding("phrase"))

    await asyncio.create_task(decode_in_time())
    assert run.degraded == {"decoder:phrase"}


async def test_a_replica_that_leaves_the_list_is_dropped(connect, tmp_path):
    transport = await connect(Echo("phrase"), Echo("phrase"))
    (tmp_path / "list").write_text((tmp_path / "list").read_text().split()[0])
    async with asyncio.timeout(30):
        while len(transport.registry.replicas) > 1:
            await asyncio.sleep(0.05)
    assert len(transport.registry.available("decoder:phrase", MODEL)) == 1


async def test_large_requests_take_no_slot_of_short_ones_and_hang_up_when_cancelled(connect):
    class Stuck(Echo):
        held = ()

        async def answer(self, request):
            if request.headers.get("motet-size-class") == "2":
                self.held += (request,)
                while request.transport and not request.transport.is_closing():
                    await asyncio.sleep(0.005)
            return await super().answer(request)

    async def large():
        CURRENT.set(Context(size_class=SizeClass.LARGE))
        await transport.call(DECODE, MODEL, Decoding("phrase"), [Sentence(("a",))] * 1000)

    transport = await connect(replica := Stuck("phrase"))
    task = asyncio.create_task(large())
    async with asyncio.timeout(30):
        while len(replica.held) < 2:
            await asyncio.sleep(0.005)
        assert await decode(transport) == "a"
        task.cancel()
        while any(request.transport for request in replica.held):
            await asyncio.sleep(0.005)
    assert len(replica.held) == 2
    assert await decode(transport) == "a"
