"""Runs the gateway's app. Each worker process builds its own, from plain settings."""

import socket
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from fastapi import FastAPI

from motet.memory import read_uploaded_pairs
from motet_gateway.api.app import GatewaySettings, gateway_app
from motet_shared.serving.middleware import ServerSettings
from motet_shared.serving.server import run_server
from motet_shared.stages import SERVICES


def run_gateway(
    make_app: Callable[[GatewaySettings], FastAPI],
    listener: socket.socket,
    options: Mapping[str, object],
) -> None:
    """Serves an app, with the command's options that are named like a field of the settings."""
    settings = GatewaySettings.model_validate(options, extra="ignore")
    run_server(partial(make_app, settings), listener, ServerSettings.model_validate(options))


def all_in_one(models: Path, threads: int | None, settings: GatewaySettings) -> FastAPI:
    """The gateway, with every service in its process."""
    from motet.server.model_folder import LocalFolder
    from motet_services.rollout import RollingTransport

    transport = RollingTransport(models, SERVICES, threads=threads)
    return gateway_app(transport, settings, None, read_uploaded_pairs, LocalFolder(models))


def gateway(
    services: Sequence[str], settings: GatewaySettings, models: Path | None = None
) -> FastAPI:
    """The gateway alone, which loads neither Numba nor a model."""
    from motet_gateway.cluster.transport import HttpTransport

    transport, folder = HttpTransport(services), None
    if models:
        from motet.server.model_folder import LocalFolder

        folder = LocalFolder(models)
    return gateway_app(transport, settings, transport.registry, read_uploaded_pairs, folder)
