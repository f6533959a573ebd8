import asyncio
import threading
from types import SimpleNamespace

import pytest

from motet_services.local import LocalTransport
from motet_shared.cancellation import WorkCancelled, stop_if_cancelled
from motet_shared.cards import ModelId
from motet_shared.documents import PrepareOptions
from motet_shared.sentence import Sentence
from motet_shared.serving.context import CURRENT, Context, SizeClass
from motet_shared.stages import DECODE, PREPARE
from motet_shared.strategy import Decoding

pytestmark = pytest.mark.anyio

MODEL = ModelId("zh-en", "1")


class Slow(LocalTransport):
    """Gives the thread that each item ran on. The text `endless` runs until it is cancelled."""

    def __init__(self):
        super().__init__([], threads=1)
        self.started, self.stopped = threading.Event(), threading.Event()

    def _service(self, name, model):
        return SimpleNamespace(prepare=self.work, decode=self.work)

    def work(self, options, items):
        try:
            while "endless" in items and not self.stopped.wait(0.002):
                self.started.set()
                stop_if_cancelled()
        except WorkCancelled:
            self.stopped.set()
        return [threading.current_thread()] * len(items)


async def test_a_long_item_holds_up_no_short_request_and_stops_when_it_is_cancelled():
    async def large():
        CURRENT.set(Context(size_class=SizeClass.LARGE))
        await transport.call(PREPARE, MODEL, PrepareOptions(), ["endless"])

    async with (transport := Slow()).connected():
        await transport.call(PREPARE, MODEL, PrepareOptions(), ["warm"])
        task = asyncio.create_task(large())
        try:
            assert await asyncio.to_thread(transport.started.wait, 30)
            short = transport.call(DECODE, MODEL, Decoding("phrase"), [Sentence(("a",))])
            assert await asyncio.wait_for(short, 30)
            task.cancel()
            assert await asyncio.to_thread(transport.stopped.wait, 30)
        finally:
            transport.stopped.set()


@pytest.mark.parametrize(("terms", "is_on_the_loop"), [(3, True), (3000, False)])
async def test_a_large_glossary_is_not_indexed_on_the_event_loop(terms, is_on_the_loop):
    options = PrepareOptions(glossary=tuple((f"term {n}", "x") for n in range(terms)))
    async with (transport := Slow()).connected():
        [thread] = await transport.call(PREPARE, MODEL, options, ["short"])
    assert (thread is threading.current_thread()) == is_on_the_loop
