"""The apps that the serving commands run, each made from plain settings in its own process."""

from collections.abc import Sequence
from pathlib import Path

from fastapi import FastAPI

from motet_gateway.app import gateway_app
from motet_gateway.pipeline import Cache
from motet_shared.stages import SERVICES


def all_in_one(models: Path, threads: int | None, cache_url: str | None, seconds: int) -> FastAPI:
    """The gateway, with every service in its process."""
    from motet_models.bundle import open_models
    from motet_services.local import LocalTransport
    from motet_services.warming import warm_service

    cache = _cache(cache_url, seconds)
    bundles = open_models(models)
    transport = LocalTransport(bundles, threads)
    for bundle in bundles:
        for service in SERVICES:
            warm_service(transport, service, bundle.card)
    return gateway_app(transport, cache)


def gateway(urls: Sequence[str], timeout: float, cache_url: str | None, seconds: int) -> FastAPI:
    """The gateway alone, which loads neither Numba nor a model."""
    from motet_gateway.remote import HttpTransport

    return gateway_app(HttpTransport(urls, timeout), _cache(cache_url, seconds))


def _cache(url: str | None, seconds: int) -> Cache | None:
    if not url or not seconds:
        return None
    from motet_gateway.cache import RedisCache

    return RedisCache(url, seconds)
