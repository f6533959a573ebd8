"""Work that runs only while the gateway has nothing else to do."""

import asyncio
from collections.abc import Awaitable, Callable

_MAX_JOBS = 256
_LULL_SECONDS = 0.005

Job = Callable[[], Awaitable[None]]


class Shadows:
    """Jobs run one at a time, each in a lull. Under load there is none, and the queue fills."""

    def __init__(self) -> None:
        self.begun = 0
        self.ended = 0
        """Requests, as counted by whoever serves them."""
        self._jobs: asyncio.Queue[Job] = asyncio.Queue(_MAX_JOBS)

    def offer(self, job: Job) -> bool:
        """False if the job is dropped."""
        if self._jobs.full():
            return False
        self._jobs.put_nowait(job)
        return True

    async def work(self) -> None:
        while True:
            job = await self._jobs.get()
            await self._lull()
            await job()

    async def _lull(self) -> None:
        while True:
            ended = self.ended
            await asyncio.sleep(_LULL_SECONDS)
            if self.begun == ended:
                return
