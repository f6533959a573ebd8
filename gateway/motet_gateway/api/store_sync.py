"""The background tasks that keep a gateway's keys and experiments in step with the store."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from motet_gateway.api.auth import REFRESH_SECONDS, Authenticator
from motet_gateway.experiments.traffic import SYNC_SECONDS, Experiments
from motet_shared.errors import UnavailableError

log = logging.getLogger("motet.gateway")

_Sync = Callable[[], Awaitable[None]]


@asynccontextmanager
async def syncing(authenticator: Authenticator, experiments: Experiments) -> AsyncIterator[None]:
    """Translation goes on whatever happens here, and an outage is logged once."""
    periods = {authenticator.refresh: REFRESH_SECONDS, experiments.sync: SYNC_SECONDS}
    failing: set[_Sync] = set()

    async def attempt(sync: _Sync) -> None:
        try:
            await sync()
        except Exception as error:
            if not failing and isinstance(error, UnavailableError):
                log.warning("translating without the store: %s", error)
            elif not failing:
                log.exception("cannot follow the store")
            failing.add(sync)
        else:
            failing.discard(sync)

    async def repeat(sync: _Sync, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            await attempt(sync)

    await asyncio.gather(*map(attempt, periods))
    tasks = [asyncio.create_task(repeat(*each)) for each in periods.items()]
    tasks.append(asyncio.create_task(experiments.shadows.work()))
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await attempt(experiments.sync)
