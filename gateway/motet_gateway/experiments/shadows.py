"""The queue of shadow arms' translations, which run only while the gateway is idle."""

import asyncio
from collections.abc import Awaitable, Callable

_MAX_JOBS = 256
_IDLE_SECONDS = 0.005

Job = Callable[[], Awaitable[None]]


class ShadowQueue:
    """Runs one job at a time. Under load the queue fills, and new jobs are dropped."""

    def __init__(self) -> None:
        self.begun = 0
        self.ended = 0
        """How many served requests have begun and ended. The caller counts them."""
        self._jobs: asyncio.Queue[Job] = asyncio.Queue(_MAX_JOBS)

    def submit(self, job: Job) -> bool:
        """False if the job is dropped."""
        if self._jobs.full():
            return False
        self._jobs.put_nowait(job)
        return True

    async def work(self) -> None:
        while True:
            job = await self._jobs.get()
            await self._wait_until_idle()
            await job()

    async def _wait_until_idle(self) -> None:
        while True:
            ended = self.ended
            await asyncio.sleep(_IDLE_SECONDS)
            if self.begun == ended:
                return
