"""`motet gateway`"""

import socket
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from motet.cli import options


def command(
    context: Context,
    services: Annotated[
        str,
        Option(
            envvar="MOTET_SERVICES",
            metavar="URL,...",
            help="Where the services are. Every address of a host name is a replica, "
            "and file:PATH is a list that may change.",
        ),
    ],
    models: Annotated[
        Path | None,
        Option(
            envvar="MOTET_MODELS",
            metavar="DIR",
            help="The services' folder of models, for the console to show scores and to promote.",
        ),
    ] = None,
    host: options.Host = options.LOOPBACK,
    port: options.Port = options.PORT,
    workers: options.Workers = 1,
    timeout: options.Timeout = options.TIMEOUT,
    max_requests: options.MaxRequests = options.MAX_REQUESTS,
    cache_url: options.CacheUrl = None,
    cache_seconds: options.CacheSeconds = options.CACHE_SECONDS,
    store: options.StoreAddress = None,
    require_keys: options.RequireKeys = False,
    keep_corrections: options.KeepCorrections = False,
    cors_origins: options.CorsOrigins = "*",
    root_path: options.RootPath = "",
    log_level: options.LogLevel = "info",
    linger: options.Linger = 0,
    fd: Annotated[int | None, Option(hidden=True, help="The fleet's bound socket.")] = None,
) -> None:
    """Run the gateway alone, in front of running services."""
    from motet.server.apps import gateway, run_gateway
    from motet_shared.serving.server import bind

    with bind(host, port) if fd is None else socket.socket(fileno=fd) as listener:
        make_app = partial(gateway, options.comma_separated(services), models=models)
        run_gateway(make_app, listener, context.params)
