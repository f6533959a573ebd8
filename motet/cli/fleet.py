"""`motet fleet`"""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from motet.cli import options


def command(
    context: Context,
    models: options.Models = None,
    host: options.Host = options.LOOPBACK,
    port: options.Port = options.PORT,
    scale: Annotated[
        list[str] | None,
        Option(
            envvar="MOTET_SCALE",
            metavar="NAME=N",
            help="Replicas of a system, a service or the gateway, such as phrase=3. Repeat it.",
        ),
    ] = None,
    threads: options.Threads = None,
    timeout: options.Timeout = options.TIMEOUT,
    max_requests: options.MaxRequests = options.MAX_REQUESTS,
    cache_seconds: options.CacheSeconds = options.CACHE_SECONDS,
    store: Annotated[
        str | None,
        Option(
            envvar="MOTET_STORE",
            metavar="ADDRESS",
            help="A redis:// URL or a SQLite file, in place of the Redis that the fleet starts.",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        Option(
            envvar="MOTET_DATA",
            metavar="DIR",
            help="Where that Redis keeps its data, and `motet scale` finds the fleet. "
            "Default: your data folder.",
        ),
    ] = None,
    require_keys: options.RequireKeys = False,
    keep_corrections: options.KeepCorrections = False,
    cors_origins: options.CorsOrigins = "*",
    root_path: options.RootPath = "",
    log_level: options.LogLevel = "info",
) -> None:
    """Serve the API, with Redis and a process for each service. One that dies is started again.

    Only the gateway listens on --host. The others take free ports on 127.0.0.1.
    """
    from motet.server.fleet import run_fleet

    variables = {  # the other options are for the fleet's processes
        f"MOTET_{name.upper()}": str(value)
        for name, value in context.params.items()
        if name not in ("models", "host", "port", "scale", "data") and value is not None
    }
    run_fleet(models, host, port, scale or [], data, variables)
