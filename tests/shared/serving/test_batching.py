import asyncio
import time

import pytest

from motet_shared.errors import UnavailableError
from motet_shared.sentence import Sentence
from motet_shared.serving.batching import Batcher
from motet_shared.serving.context import CURRENT, Context


class Doubler:
    def __init__(self):
        self.batches = []

    async def __call__(self, items):
        self.batches.append(items)
        await asyncio.sleep(0)
        if None in items:
            raise UnavailableError("away")
        return [item * 2 + 0 for item in items]


def submit_together(batcher, send, *calls):
    async def together():
        submitted = (batcher.submit(key, send, items) for key, items in calls)
        return await asyncio.gather(*submitted, return_exceptions=True)

    return asyncio.run(together())


def test_calls_merge_only_under_equal_keys():
    send = Doubler()
    calls = ("a", [1]), ("b", [2]), ("a", [3, 4]), ("a", [])
    assert submit_together(Batcher(1, 1, 8), send, *calls) == [[2], [4], [6, 8], []]
    assert send.batches == [[1, 3, 4], [2]]


@pytest.mark.parametrize("slots", [1, 2, 5])
def test_a_large_call_is_cut_and_keeps_its_order(slots):
    send = Doubler()
    [results] = submit_together(Batcher(slots, 2, 8), send, ("a", range(100)))
    assert results == list(range(0, 200, 2))
    assert max(map(len, send.batches)) == 8


def test_a_batch_has_sentences_of_like_length_and_the_results_keep_their_order():
    batches = []

    async def count(sentences):
        batches.append([len(each.tokens) for each in sentences])
        return batches[-1]

    sizes = [1, 9, 2, 8, 1, 9]
    sentences = [Sentence(("a",) * size) for size in sizes]
    assert submit_together(Batcher(1, 1, 3), count, ("a", sentences)) == [sizes]
    assert batches == [[9, 9, 8], [2, 1, 1]]


def test_every_slot_is_used_and_no_more():
    under_way = []
    most = 0

    async def send(items):
        nonlocal most
        under_way.append(items)
        most = max(most, len(under_way))
        await asyncio.sleep(0.01)
        return under_way.pop(under_way.index(items))

    submit_together(Batcher(3, 1, 4), send, ("a", range(30)))
    assert most == 3


def test_a_large_call_does_not_starve_a_small_one():
    send = Doubler()
    submit_together(Batcher(1, 1, 4), send, ("a", range(100)), ("a", [-1]))
    assert -1 in send.batches[1]


def test_a_bad_item_fails_only_its_own_call():
    calls = ("a", [1]), ("a", ["bad"]), ("a", [3])
    first, second, third = submit_together(Batcher(1, 1, 8), Doubler(), *calls)
    assert (first, third) == ([2], [6])
    assert isinstance(second, TypeError)


def test_a_service_that_is_away_is_not_asked_again_for_each_call():
    send = Doubler()
    outcomes = submit_together(Batcher(1, 1, 8), send, ("a", [1]), ("a", [None]))
    assert all(isinstance(outcome, UnavailableError) for outcome in outcomes)
    assert len(send.batches) == 1


def test_a_cancelled_call_is_dropped():
    send = Doubler()

    async def cancel_one():
        batcher = Batcher(1, 1, 4)
        large = asyncio.create_task(batcher.submit("a", send, range(100)))
        await asyncio.sleep(0)
        large.cancel()
        return await batcher.submit("a", send, [7])

    assert asyncio.run(cancel_one()) == [14]
    assert len(send.batches) <= 2


def test_long_sentences_make_short_batches_and_never_share_one_with_a_small_call():
    long, short = Sentence(("a",) * 250), Sentence(("a",))
    batches = []

    async def send(items):
        batches.append(items)
        return items

    async def both():
        batcher = Batcher(1, 32, 32)
        calls = ([long] * 6, [short])
        await asyncio.gather(*(batcher.submit("a", send, items, "decoder") for items in calls))

    asyncio.run(both())
    assert batches == [[long] * 2, [short], [long] * 2, [long] * 2]


def test_a_call_that_is_late_fails_and_its_work_is_dropped():
    sent = []

    async def send(items):
        sent.extend(items)
        await asyncio.sleep(0.2)
        return items

    async def late():
        CURRENT.set(Context(deadline=time.monotonic() + 0.05))
        with pytest.raises(UnavailableError, match="in time"):
            await Batcher(1, 1, 1).submit("a", send, ["a", "b"], "decoder")
        await asyncio.sleep(0.3)

    asyncio.run(late())
    assert "b" not in sent


def test_calls_gather_behind_a_short_batch_instead_of_taking_a_free_slot():
    sent = []

    async def send(items):
        sent.append(items)
        await asyncio.sleep(0.05)
        return items

    async def one_by_one():
        batcher = Batcher(2, 8, 8)
        batcher.short_batches = 1
        calls = []
        for item in range(3):
            calls.append(asyncio.create_task(batcher.submit("a", send, [item])))
            for _ in range(3):
                await asyncio.sleep(0)
        await asyncio.gather(*calls)

    asyncio.run(one_by_one())
    assert sent == [[0], [1, 2]]


@pytest.mark.parametrize(("leaving", "expected"), [(1, ["b"]), (2, "cancelled")])
def test_a_batch_is_cancelled_only_when_all_its_callers_have_left(leaving, expected):
    async def run():
        batcher, may_answer, cancelled = Batcher(1, 8, 8), asyncio.Event(), asyncio.Event()

        async def send(items):
            try:
                if "a" in items:
                    await may_answer.wait()
            except asyncio.CancelledError:
                cancelled.set()
                raise
            return items

        calls = [asyncio.create_task(batcher.submit(1, send, [one], "decoder")) for one in "ab"]
        await asyncio.sleep(0.01)
        queued = asyncio.create_task(batcher.submit(1, send, ["c"], "decoder"))
        for call in calls[:leaving]:
            call.cancel()
        await asyncio.sleep(0.1)
        may_answer.set()
        assert await queued == ["c"]
        return "cancelled" if cancelled.is_set() else await calls[1]

    assert asyncio.run(run()) == expected
