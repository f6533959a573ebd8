"""`motet serve`"""

from functools import partial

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
    Models,
    Port,
    RequireKeys,
    StoreAddress,
    Threads,
    Timeout,
    Workers,
)


def command(
    models: Models = None,
    host: Host = LOOPBACK,
    port: Port = PORT,
    workers: Workers = 1,
    threads: Threads = None,
    timeout: Timeout = TIMEOUT,
    max_requests: MaxRequests = MAX_REQUESTS,
    cache_url: CacheUrl = None,
    cache_seconds: CacheSeconds = CACHE_SECONDS,
    store: StoreAddress = None,
    require_keys: RequireKeys = False,
    keep_corrections: KeepCorrections = False,
    log_level: LogLevel = "warning",
    linger: Linger = 0,
) -> None:
    """Serve the API, with every stage in one process.

    Without --models, it serves the starter model, which it first trains if need be.
    """
    from motet.server.apps import all_in_one
    from motet.server.banner import local_address, print_banner_when_ready
    from motet.starter import starter_models
    from motet_gateway.api.settings import GatewaySettings
    from motet_models.arrays.parallel import core_count
    from motet_models.bundle import open_models
    from motet_shared.serving.middleware import ServerSettings
    from motet_shared.serving.server import bind, run_server

    with bind(host, port) as listener:  # first, so that a taken port is not found after training
        models = models or starter_models()
        pairs = [bundle.card.pair for bundle in open_models(models)]
        threads = threads or max(core_count() // workers, 1)
        print_banner_when_ready(*local_address(listener), pairs)
        settings = GatewaySettings(
            cache_url=cache_url,
            cache_seconds=cache_seconds,
            store=store,
            require_keys=require_keys,
            keep_corrections=keep_corrections,
        )
        server = ServerSettings(timeout=timeout, max_requests=max_requests, log_level=log_level)
        run_server(
            partial(all_in_one, models, threads, settings), listener, server, workers, linger
        )
