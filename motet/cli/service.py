"""`motet service`"""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from motet.cli.options import LOOPBACK, Host, Models, Port, Threads, comma_separated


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
) -> None:
    """Run one service alone, for a gateway to call."""
    from motet.starter import starter_models
    from motet_models.bundle import open_models
    from motet_services.app import service_app
    from motet_shared.serving.web import bind, run_server

    with bind(host, port) as listener:
        bundles = open_models(models or starter_models())
        run_server(partial(service_app, name, bundles, comma_separated(systems), threads), listener)
