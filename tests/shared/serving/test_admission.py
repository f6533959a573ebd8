import asyncio

import pytest

from motet_shared.serving.admission import AdmissionController

pytestmark = pytest.mark.anyio


async def fill(admission, size=0):
    """How many of 200 requests with no time to wait get in."""
    return sum(await asyncio.gather(*(admission.acquire(size, 0) for _ in range(200))))


async def test_large_bodies_share_a_budget_that_small_ones_ignore():
    admission = AdmissionController(10, large_bytes=1_000_000)
    assert await fill(admission, 500_000) == 2
    assert await fill(admission, 100) == 8


async def test_a_burst_waits_for_places():
    admission = AdmissionController(1000, 0)
    await asyncio.gather(*(admission.acquire(0, 60) for _ in range(64)))
    waiting = asyncio.create_task(admission.acquire(0, 60))
    await asyncio.sleep(0.01)
    assert not waiting.done()
    assert not admission.is_full
    admission.release(0, 0.2)
    assert await waiting


async def test_nobody_waits_from_a_wait_in_vain_until_the_overload_ends():
    admission = AdmissionController(1000, 0)
    assert await fill(admission) == 64
    assert admission.is_full
    for _ in range(64):
        admission.release(0, 0.2)
    await asyncio.gather(*(admission.acquire(0, 60) for _ in range(64)))
    assert not admission.is_full


async def test_places_follow_how_quick_requests_are():
    admission = AdmissionController(1000, 0)
    admitted = []
    for share_of_time in (0.1, 0.2, 0.9, 0.1, 0.1):
        admitted.append(await fill(admission))
        for _ in range(admitted[-1]):
            admission.release(0, share_of_time)
    assert admitted == [64, 65, 65, 16, 17]
