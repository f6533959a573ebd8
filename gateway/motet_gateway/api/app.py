"""The public API, put together from its routers."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from fastapi import APIRouter, FastAPI, Request, Response
from starlette.routing import Route

from motet_gateway.api.parameters import RequestParser
from motet_gateway.api.routes.combine import combine_routes
from motet_gateway.api.routes.deepl import deepl_routes
from motet_gateway.api.routes.glossaries import glossary_routes
from motet_gateway.api.routes.libre import libre_routes
from motet_gateway.api.routes.normalize import normalize_routes
from motet_gateway.api.routes.page import page_routes
from motet_gateway.api.state import State, StateSettings
from motet_gateway.store.glossaries import Glossaries
from motet_gateway.translation.pipeline import Cache, Pipeline
from motet_gateway.translation.service import TranslationService
from motet_shared.serving.web import new_app
from motet_shared.stages import Transport


def gateway_app(
    transport: Transport, cache: Cache | None = None, settings: StateSettings | None = None
) -> FastAPI:
    state = State(settings or StateSettings(), transport)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            await held.enter_async_context(transport.connected())
            await held.enter_async_context(state.running())
            if cache:
                await held.enter_async_context(aclosing(cache))
            yield

    app = new_app(
        "Motet",
        transport.check_ready,
        lifespan=lifespan,
        summary="Translation of spoken dialogue. The API is a superset of LibreTranslate's.",
    )
    parser, glossaries = RequestParser(state.authenticator.admit), Glossaries(state.store)
    service = TranslationService(Pipeline(transport, cache), state.experiments)
    libre = libre_routes(parser, service, glossaries)
    app.include_router(libre)
    _put_first(app, libre, "/translate")
    app.include_router(deepl_routes(parser, service, glossaries))
    app.include_router(glossary_routes(parser, glossaries))
    app.include_router(normalize_routes(parser, transport))
    app.include_router(combine_routes(parser, transport))
    app.include_router(page_routes())
    state.add_routes(app)
    return app


def _put_first(app: FastAPI, router: APIRouter, path: str) -> None:
    """As a plain route too, which spares the busiest one FastAPI's routing and dependencies."""
    [route] = (each for each in router.routes if isinstance(each, Route) and each.path == path)

    async def answer(request: Request) -> Response:
        request.scope["route"] = route  # as FastAPI would, for the metrics and the log
        reply: Response = await route.endpoint(request)
        return reply

    app.router.routes.insert(0, Route(path, answer, methods=route.methods))
