"""`motet serve`"""

from functools import partial

from typer import Context

from motet.cli import options


def command(
    context: Context,
    models: options.Models = None,
    host: options.Host = options.LOOPBACK,
    port: options.Port = options.PORT,
    workers: options.Workers = None,
    threads: options.Threads = None,
    timeout: options.Timeout = options.TIMEOUT,
    max_requests: options.MaxRequests = options.MAX_REQUESTS,
    cache_url: options.CacheUrl = None,
    cache_seconds: options.CacheSeconds = options.CACHE_SECONDS,
    store: options.StoreAddress = None,
    require_keys: options.RequireKeys = False,
    keep_corrections: options.KeepCorrections = False,
    cors_origins: options.CorsOrigins = "*",
    root_path: options.RootPath = "",
    log_level: options.LogLevel = "warning",
    linger: options.Linger = 0,
) -> None:
    """Serve the API, with every stage in each of its processes.

    Without --models, it serves the starter model, which it first trains if need be.
    """
    from motet.server.apps import all_in_one, run_gateway
    from motet.server.banner import local_address, print_banner_when_ready
    from motet.server.worker_count import default_threads, default_workers
    from motet.starter import starter_models
    from motet_models.arrays.parallel import core_count
    from motet_models.bundle import open_models
    from motet_shared.machine import memory_limit
    from motet_shared.serving.server import bind

    with bind(host, port) as listener:  # first, so that a taken port is not found after training
        models = models or starter_models()
        cards = [bundle.card for bundle in open_models(models)]
        workers = workers or default_workers(cards, core_count() // (threads or 1), memory_limit())
        print_banner_when_ready(*local_address(listener), [*dict.fromkeys(c.pair for c in cards)])
        make_app = partial(all_in_one, models, threads or default_threads(core_count(), workers))
        run_gateway(make_app, listener, context.params | {"workers": workers})
