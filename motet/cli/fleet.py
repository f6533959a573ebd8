"""`motet fleet`"""

from motet.cli.options import CACHE_SECONDS, LOOPBACK, PORT, CacheSeconds, Host, Models, Port


def command(
    models: Models = None,
    host: Host = LOOPBACK,
    port: Port = PORT,
    cache_seconds: CacheSeconds = CACHE_SECONDS,
) -> None:
    """Serve the API, with Redis and a process for each service.

    Only the gateway listens on --host. The others take free ports on 127.0.0.1.
    """
    from motet.fleet import run_fleet

    run_fleet(models, host, port, cache_seconds)
