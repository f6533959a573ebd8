"""`motet gateway`"""

from functools import partial
from typing import Annotated

from typer import Option

from motet.cli.options import (
    CACHE_SECONDS,
    LOOPBACK,
    PORT,
    CacheSeconds,
    CacheUrl,
    Host,
    Port,
    Workers,
    comma_separated,
)


def command(
    services: Annotated[
        str,
        Option(envvar="MOTET_SERVICES", metavar="URL,...", help="Every service process's address."),
    ],
    host: Host = LOOPBACK,
    port: Port = PORT,
    workers: Workers = 1,
    timeout: Annotated[
        float, Option(envvar="MOTET_TIMEOUT", min=0.1, help="Seconds to wait for one batch.")
    ] = 30,
    cache_url: CacheUrl = None,
    cache_seconds: CacheSeconds = CACHE_SECONDS,
) -> None:
    """Run the gateway alone, in front of running services."""
    from motet.apps import gateway
    from motet_shared.serving.web import bind, run_server

    make_app = partial(gateway, comma_separated(services), timeout, cache_url, cache_seconds)
    with bind(host, port) as listener:
        run_server(make_app, listener, workers)
