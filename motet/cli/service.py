"""`motet service`"""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from motet.cli.options import (
    LOOPBACK,
    MAX_REQUESTS,
    TIMEOUT,
    Host,
    LogLevel,
    Models,
    Port,
    Threads,
    comma_separated,
)


def command(
    name: Annotated[str, Argument(help="normalizer, decoder, rescorer or combiner.")],
    models: Models = None,
    systems: Annotated[
        str,
        Option(
            envvar="MOTET_SYSTEMS", metavar="NAME,...", help="What a decoder holds. Default: all."
        ),
    ] = "",
    host: Host = LOOPBACK,
    port: Port = 5001,
    threads: Threads = None,
    log_level: LogLevel = "info",
) -> None:
    """Run one service alone, for a gateway to call."""
    from motet.starter import starter_models
    from motet_services.app import service_app
    from motet_shared.serving.middleware import ServerSettings
    from motet_shared.serving.server import bind, run_server

    settings = ServerSettings(
        service=name,
        timeout=TIMEOUT,
        max_requests=MAX_REQUESTS,
        log_level=log_level,
        is_public=False,
    )
    with bind(host, port) as listener:
        models = models or starter_models()
        make_app = partial(service_app, name, models, comma_separated(systems), threads)
        run_server(make_app, listener, settings)
