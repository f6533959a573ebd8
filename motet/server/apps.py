"""The apps that the serving commands run, each made from plain settings in its own process."""

import os
from collections.abc import Callable, Sequence
from contextlib import aclosing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fastapi import FastAPI

from motet_gateway.api.app import gateway_app
from motet_gateway.api.routes.status import Check, status_routes
from motet_gateway.api.state import StateSettings
from motet_gateway.store import open_store
from motet_shared.stages import SERVICES, Transport


class GatewaySettings(NamedTuple):
    """What a gateway rests on, besides the services."""

    cache_url: str | None = None
    cache_seconds: int = 0
    store: str | None = None
    require_keys: bool = False
    keep_corrections: bool = False


def all_in_one(models: Path, threads: int | None, backing: GatewaySettings) -> FastAPI:
    """The gateway, with every service in its process."""
    from motet_services.rollout import RollingTransport

    return _app(RollingTransport(models, SERVICES, threads=threads), dict, backing)


def gateway(services: Sequence[str], backing: GatewaySettings) -> FastAPI:
    """The gateway alone, which loads neither Numba nor a model."""
    from motet_gateway.cluster.transport import HttpTransport

    transport = HttpTransport(services)
    return _app(transport, transport.registry.replica_counts, backing)


def _app(
    transport: Transport, replica_counts: Callable[[], dict[str, int]], backing: GatewaySettings
) -> FastAPI:
    cache = None
    parts: dict[str, Check] = {"store": partial(_check_store, backing.store)}
    if backing.cache_url and backing.cache_seconds:
        from motet_gateway.translation.cache import RedisCache

        cache = RedisCache(backing.cache_url, backing.cache_seconds)
        parts["cache"] = cache.check
    admin_key = os.environ.get("MOTET_ADMIN_KEY")  # never a flag, which `ps` would show
    settings = StateSettings(
        backing.store, admin_key, backing.require_keys, backing.keep_corrections
    )
    app = gateway_app(transport, cache, settings)
    app.include_router(status_routes(transport, replica_counts, parts))
    return app


async def _check_store(address: str | None) -> None:
    async with aclosing(open_store(address)) as store:
        await store.size("status")
