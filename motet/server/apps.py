"""Factories for the gateway's app. Each worker process calls one with plain settings."""

from collections.abc import Sequence
from pathlib import Path

from fastapi import FastAPI

from motet_gateway.api.app import gateway_app
from motet_gateway.api.settings import GatewaySettings
from motet_shared.stages import SERVICES


def all_in_one(models: Path, threads: int | None, settings: GatewaySettings) -> FastAPI:
    """The gateway, with every service in its process."""
    from motet_services.rollout import RollingTransport

    return gateway_app(RollingTransport(models, SERVICES, threads=threads), settings)


def gateway(services: Sequence[str], settings: GatewaySettings) -> FastAPI:
    """The gateway alone, which loads neither Numba nor a model."""
    from motet_gateway.cluster.transport import HttpTransport

    transport = HttpTransport(services)
    return gateway_app(transport, settings, transport.registry.replica_counts)
