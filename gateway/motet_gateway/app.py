"""The public API, put together from its routers."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from fastapi import FastAPI

from motet_gateway.dispatcher import Dispatcher
from motet_gateway.door import Door
from motet_gateway.pipeline import Cache, Pipeline
from motet_gateway.routes.libre import libre_routes
from motet_shared.serving.web import new_app
from motet_shared.stages import Transport


def gateway_app(transport: Transport, cache: Cache | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            await held.enter_async_context(transport.connected())
            if cache:
                await held.enter_async_context(aclosing(cache))
            yield

    app = new_app(
        "Motet",
        transport.check_ready,
        lifespan=lifespan,
        summary="Translation of spoken dialogue. The API is a superset of LibreTranslate's.",
    )
    door = Door()
    dispatcher = Dispatcher(Pipeline(transport, cache))
    app.include_router(libre_routes(door, dispatcher))
    return app
