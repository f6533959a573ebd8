"""`motet serve`"""

from functools import partial

from motet.cli.options import (
    CACHE_SECONDS,
    LOOPBACK,
    PORT,
    CacheSeconds,
    CacheUrl,
    Host,
    Models,
    Port,
    Threads,
    Workers,
)


def command(
    models: Models = None,
    host: Host = LOOPBACK,
    port: Port = PORT,
    workers: Workers = 1,
    threads: Threads = None,
    cache_url: CacheUrl = None,
    cache_seconds: CacheSeconds = CACHE_SECONDS,
) -> None:
    """Serve the API, with every stage in one process.

    Without --models, it serves the starter model, which it first trains if need be.
    """
    from motet.apps import all_in_one
    from motet.greeting import greet_when_ready, reachable
    from motet.starter import starter_models
    from motet_models.arrays.parallel import core_count
    from motet_models.bundle import open_models
    from motet_shared.serving.web import bind, run_server

    with bind(host, port) as listener:  # first, so that a taken port is not found after training
        models = models or starter_models()
        pairs = [bundle.card.pair for bundle in open_models(models)]
        threads = threads or max(core_count() // workers, 1)
        greet_when_ready(*reachable(listener), pairs)
        run_server(
            partial(all_in_one, models, threads, cache_url, cache_seconds), listener, workers
        )
