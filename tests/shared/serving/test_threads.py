import time
from types import SimpleNamespace

import pytest

from motet_shared.cancellation import stop_if_cancelled
from motet_shared.serving.context import CURRENT, Context, SizeClass
from motet_shared.serving.threads import in_thread


@pytest.mark.anyio
@pytest.mark.parametrize("size_class", SizeClass)
async def test_work_pauses_for_other_threads_unless_its_request_is_short(size_class, monkeypatch):
    pauses = []
    clock = SimpleNamespace(monotonic=time.monotonic, sleep=pauses.append)
    monkeypatch.setattr("motet_shared.serving.threads.time", clock)

    def work():
        for _ in range(3):
            time.sleep(0.003)
            stop_if_cancelled()

    token = CURRENT.set(Context(size_class=size_class))
    await in_thread(work)
    CURRENT.reset(token)
    assert len(pauses) == (0 if size_class is SizeClass.SHORT else 3)
