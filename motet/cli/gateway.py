"""`motet gateway`"""

from functools import partial
from typing import Annotated

from typer import Option

from motet.cli.options import (
    CACHE_SECONDS,
    LOOPBACK,
    MAX_REQUESTS,
    PORT,
    TIMEOUT,
    CacheSeconds,
    CacheUrl,
    Host,
    KeepCorrections,
    Linger,
    LogLevel,
    MaxRequests,
    Port,
    RequireKeys,
    StoreAddress,
    Timeout,
    Workers,
    comma_separated,
)


def command(
    services: Annotated[
        str,
        Option(
            envvar="MOTET_SERVICES",
            metavar="URL,...",
            help="Where the services are. Every address of a host name is a replica, "
            "and file:PATH is a list that may change.",
        ),
    ],
    host: Host = LOOPBACK,
    port: Port = PORT,
    workers: Workers = 1,
    timeout: Timeout = TIMEOUT,
    max_requests: MaxRequests = MAX_REQUESTS,
    cache_url: CacheUrl = None,
    cache_seconds: CacheSeconds = CACHE_SECONDS,
    store: StoreAddress = None,
    require_keys: RequireKeys = False,
    keep_corrections: KeepCorrections = False,
    log_level: LogLevel = "info",
    linger: Linger = 0,
) -> None:
    """Run the gateway alone, in front of running services."""
    from motet.server.apps import gateway
    from motet_gateway.api.settings import GatewaySettings
    from motet_shared.serving.middleware import ServerSettings
    from motet_shared.serving.server import bind, run_server

    settings = GatewaySettings(
        cache_url=cache_url,
        cache_seconds=cache_seconds,
        store=store,
        require_keys=require_keys,
        keep_corrections=keep_corrections,
    )
    make_app = partial(gateway, comma_separated(services), settings)
    server = ServerSettings(timeout=timeout, max_requests=max_requests, log_level=log_level)
    with bind(host, port) as listener:
        run_server(make_app, listener, server, workers, linger)
