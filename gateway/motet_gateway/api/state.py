"""All of a gateway that rests on the store. Each gateway follows the store, and owns nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from typing import NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse

from motet_gateway.api.auth import REFRESH_SECONDS, Authenticator
from motet_gateway.api.parameters import RequestParser
from motet_gateway.api.routes.experiments import (
    experiment_routes,
    experiments_page,
    feedback_routes,
)
from motet_gateway.errors import HttpError
from motet_gateway.experiments.traffic import SYNC_SECONDS, Experiments
from motet_gateway.store import open_store
from motet_gateway.translation.pipeline import Pipeline
from motet_shared.errors import UnavailableError
from motet_shared.stages import Transport

log = logging.getLogger("motet.gateway")

_Work = Callable[[], Awaitable[None]]


class StateSettings(NamedTuple):
    store: str | None = None
    admin_key: str | None = None
    require_keys: bool = False
    keep_corrections: bool = False


class State:
    def __init__(self, settings: StateSettings, transport: Transport) -> None:
        self.store = open_store(settings.store)
        self.authenticator = Authenticator(self.store, settings.require_keys, settings.admin_key)
        self.experiments = Experiments(self.store, settings.keep_corrections)
        self._pipeline = Pipeline(transport)
        self._failing: set[_Work] = set()

    def add_routes(self, app: FastAPI) -> None:
        @app.exception_handler(HttpError)
        async def refuse(_request: Request, error: HttpError) -> Response:
            return JSONResponse({"error": str(error)}, error.status, error.headers)

        app.include_router(
            feedback_routes(RequestParser(self.authenticator.admit), self.experiments)
        )
        app.include_router(experiment_routes(self.authenticator, self.experiments, self._pipeline))
        app.mount("/experiments/ui", experiments_page())

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        periods = {self.authenticator.refresh: REFRESH_SECONDS, self.experiments.sync: SYNC_SECONDS}
        async with aclosing(self.store):
            await asyncio.gather(*map(self._attempt, periods))
            tasks = [asyncio.create_task(self._repeat(*each)) for each in periods.items()]
            tasks.append(asyncio.create_task(self.experiments.shadows.work()))
            try:
                yield
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
                await self._attempt(self.experiments.sync)

    async def _repeat(self, work: _Work, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            await self._attempt(work)

    async def _attempt(self, work: _Work) -> None:
        """Translation goes on whatever happens here, and an outage is logged once."""
        try:
            await work()
        except Exception as error:
            if not self._failing and isinstance(error, UnavailableError):
                log.warning("translating without the store: %s", error)
            elif not self._failing:
                log.exception("cannot follow the store")
            self._failing.add(work)
        else:
            self._failing.discard(work)
