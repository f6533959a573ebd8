"""`motet service`"""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from motet.cli import options


def command(
    name: Annotated[str, Argument(help="normalizer, decoder, rescorer or combiner.")],
    models: options.Models = None,
    systems: Annotated[
        str,
        Option(
            envvar="MOTET_SYSTEMS",
            metavar="NAME,...",
            help="What a decoder holds. `engines` is every outside engine, and `trained` every "
            "other system. Default: all.",
        ),
    ] = "",
    host: options.Host = options.LOOPBACK,
    port: options.Port = 5001,
    threads: options.Threads = None,
    log_level: options.LogLevel = "info",
) -> None:
    """Run one service alone, for a gateway to call."""
    from motet.starter import starter_models
    from motet_services.app import service_app
    from motet_shared.serving.middleware import ServerSettings
    from motet_shared.serving.server import bind, run_server

    settings = ServerSettings(
        service=name,
        timeout=options.TIMEOUT,
        max_requests=options.MAX_REQUESTS,
        log_level=log_level,
        is_public=False,
    )
    with bind(host, port) as listener:
        models = models or starter_models()
        make_app = partial(service_app, name, models, options.comma_separated(systems), threads)
        run_server(make_app, listener, settings)
