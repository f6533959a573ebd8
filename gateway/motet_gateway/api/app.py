"""Builds the gateway's app from its settings: the routes and the background tasks."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, nullcontext
from functools import partial
from typing import TYPE_CHECKING

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, Field, SecretStr

from motet_gateway.api.auth import REFRESH_SECONDS, Authenticator
from motet_gateway.api.model_folder import FolderOfModels
from motet_gateway.api.origins import ANY_ORIGIN, OriginPolicy, parse_origins
from motet_gateway.api.routes.combine import combine_routes
from motet_gateway.api.routes.deepl import deepl_routes
from motet_gateway.api.routes.deepl_documents import deepl_document_routes
from motet_gateway.api.routes.deepl_glossaries import deepl_glossary_routes
from motet_gateway.api.routes.deepl_languages import deepl_language_routes
from motet_gateway.api.routes.experiments import experiment_routes, feedback_routes
from motet_gateway.api.routes.files import file_routes
from motet_gateway.api.routes.glossaries import glossary_routes
from motet_gateway.api.routes.languages import language_routes
from motet_gateway.api.routes.libretranslate import libretranslate_routes
from motet_gateway.api.routes.memories import PairReader, memory_routes
from motet_gateway.api.routes.models import model_routes
from motet_gateway.api.routes.normalize import normalize_routes
from motet_gateway.api.routes.pages import console_redirect, page_routes
from motet_gateway.api.routes.review import review_routes
from motet_gateway.api.routes.status import status_routes
from motet_gateway.api.routes.translate import translate_routes
from motet_gateway.documents.jobs import FileJobs
from motet_gateway.errors import HttpError
from motet_gateway.experiments.review import REVIEW_SYNC_SECONDS
from motet_gateway.experiments.traffic import SYNC_SECONDS, Experiments
from motet_gateway.experiments.upkeep import UPKEEP_SECONDS, follow_models
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.store import SCRUB_SECONDS, open_store
from motet_gateway.store.deepl_glossaries import DeeplGlossaries
from motet_gateway.store.files import Files
from motet_gateway.store.glossaries import Glossaries
from motet_gateway.store.usage import FLUSH_SECONDS, Usage
from motet_gateway.translation.pipeline import Pipeline
from motet_gateway.translation.service import TranslationService
from motet_shared.errors import InputError, UnavailableError
from motet_shared.serving import metrics
from motet_shared.serving.root_path import route_path
from motet_shared.serving.web import json_error, new_app
from motet_shared.stages import Transport

if TYPE_CHECKING:
    from motet_gateway.cluster.registry import ReplicaRegistry

log = logging.getLogger("motet.gateway")

_Sync = Callable[[], Awaitable[None]]


def _admin_key() -> SecretStr:
    key = os.environ.get("MOTET_ADMIN_KEY", "").strip()  # never a flag, which `ps` would show
    if not key.isprintable():
        raise InputError("MOTET_ADMIN_KEY has a character that cannot be typed: choose another key")
    return SecretStr(key)


class GatewaySettings(BaseModel, frozen=True, extra="forbid"):
    cache_url: str | None = Field(default=None, repr=False)
    cache_seconds: int = Field(default=0, ge=0)
    store: str | None = Field(default=None, repr=False)
    """A Redis URL or a SQLite file. By default, a file in the user's data folder."""
    admin_key: SecretStr = Field(default_factory=_admin_key)
    require_keys: bool = False
    keep_corrections: bool = False
    cors_origins: str = ANY_ORIGIN


def gateway_app(
    transport: Transport,
    settings: GatewaySettings | None = None,
    registry: "ReplicaRegistry | None" = None,
    read_pairs: PairReader | None = None,
    folder: FolderOfModels | None = None,
) -> FastAPI:
    """There is a `registry` where the services run in other processes."""
    settings = settings or GatewaySettings()
    store, cache = open_store(settings.store), None
    if settings.cache_url and settings.cache_seconds:
        from motet_gateway.translation.cache import RedisCache  # Redis is slow to import

        cache = RedisCache(settings.cache_url, settings.cache_seconds)
    check_cache = cache.check if cache else None
    admin_key = settings.admin_key.get_secret_value()
    authenticator = Authenticator(store, settings.require_keys, admin_key)
    experiments, glossaries = Experiments(store, settings.keep_corrections), Glossaries(store)
    memories = MemoryLibrary(store)
    deepl_glossaries, usage = DeeplGlossaries(store), Usage(store)
    service = TranslationService(Pipeline(transport, cache), experiments)
    # Without the cache, which a file would flood, and where its text would outlive it.
    jobs = FileJobs(TranslationService(Pipeline(transport), experiments), Files(store))

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        closing_cache = aclosing(cache) if cache else nullcontext()
        periods: dict[_Sync, float] = {
            authenticator.refresh: REFRESH_SECONDS,
            memories.follow_restores: REFRESH_SECONDS,
            store.scrub: SCRUB_SECONDS,
        }
        store_sync = _syncing(periods, experiments, usage, transport)
        async with (
            transport.connected(),
            aclosing(store),
            store_sync,
            closing_cache,
            aclosing(jobs),
        ):
            yield

    summary = "Translation of spoken dialogue. The API is a superset of LibreTranslate's."
    app = new_app("Motet", transport.check_ready, lifespan=lifespan, summary=summary)
    app.state.authenticator = authenticator
    app.add_middleware(OriginPolicy, parse_origins(settings.cors_origins), settings.require_keys)

    @app.exception_handler(HttpError)
    async def refuse(request: Request, error: HttpError) -> Response:
        return json_error(route_path(request.scope), error.status, str(error), error.headers)

    translate_router, shortcut = translate_routes(service, glossaries, memories)
    app.router.routes.insert(0, shortcut)
    app.include_router(translate_router)
    app.include_router(language_routes(service))
    app.include_router(libretranslate_routes(service, experiments, memories, settings.require_keys))
    app.include_router(deepl_routes(service, deepl_glossaries, usage))
    app.include_router(file_routes(jobs, glossaries, memories))
    app.include_router(deepl_document_routes(jobs, deepl_glossaries, memories, usage))
    app.include_router(deepl_language_routes(service))
    app.include_router(deepl_glossary_routes(service, deepl_glossaries))
    app.include_router(glossary_routes(glossaries))
    app.include_router(memory_routes(memories, read_pairs))
    app.include_router(normalize_routes(transport, service.router))
    app.include_router(combine_routes(transport))
    app.include_router(feedback_routes(experiments, memories))
    app.router.routes.append(console_redirect())
    app.include_router(experiment_routes(experiments, Pipeline(transport)))
    app.include_router(model_routes(transport, experiments, registry, folder))
    app.include_router(review_routes(experiments, memories))
    replica_counts = registry.replica_counts if registry else dict
    app.include_router(
        status_routes(transport, experiments, replica_counts, settings.store, check_cache)
    )
    app.include_router(page_routes())
    return app


@asynccontextmanager
async def _syncing(
    periods: dict[_Sync, float], experiments: Experiments, usage: Usage, transport: Transport
) -> AsyncIterator[None]:
    """Repeats those tasks, and the ones of experiments and usage. An outage is logged once."""
    periods = periods | {experiments.sync: SYNC_SECONDS, usage.flush: FLUSH_SECONDS}
    periods[experiments.review.sync] = REVIEW_SYNC_SECONDS
    periods[partial(follow_models, experiments, transport)] = UPKEEP_SECONDS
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
            metrics.STORE_FAILURES.inc()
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
        await asyncio.gather(attempt(experiments.sync), attempt(usage.flush))
