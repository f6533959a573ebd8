"""The Prometheus metrics at /metrics. No label holds anything that a client sent."""

import os
from functools import cache
from pathlib import Path

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
)

from motet_shared.cards import ModelCard

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""The variable that names where the workers of one server keep their figures."""

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
_SIZES = (1, 2, 4, 8, 16, 32, 64)

REQUESTS = Counter("motet_requests", "Replies sent.", ["route", "status"])
REQUEST_SECONDS = Histogram(
    "motet_request_seconds", "Time to reply, for admitted requests.", ["route"], buckets=_SECONDS
)
ADMITTED = Gauge("motet_requests_admitted", "Requests under way.", multiprocess_mode="livesum")
QUEUE_DEPTH = Gauge(
    "motet_queue_depth", "Items that wait for a batch.", ["service"], multiprocess_mode="livesum"
)
BATCH_SIZE = Histogram("motet_batch_size", "Items in a batch.", ["service"], buckets=_SIZES)
BATCH_SECONDS = Histogram("motet_batch_seconds", "Time for a batch.", ["service"], buckets=_SECONDS)
FAILED_CALLS = Counter("motet_failed_calls", "Calls that a replica did not answer.", ["service"])
DEGRADED = Counter("motet_degraded_answers", "Answers made without a service.", ["service"])
WARNINGS = Counter("motet_warnings", "Warnings of the meaning check that were sent.", ["kind"])
SEARCHES_AGAIN = Counter(
    "motet_meaning_searches", "Sentences searched again: mended or not.", ["result"]
)
REPLICAS = Gauge(
    "motet_replicas", "Replicas that take calls.", ["service"], multiprocess_mode="livemin"
)
MODELS = Gauge(
    "motet_model",
    "1 for a version in use.",
    ["name", "pair", "version"],
    multiprocess_mode="livemax",
)
FAILED_LOADS = Counter("motet_failed_model_loads", "Attempts to load a new model that failed.")
CACHE_LOOKUPS = Counter("motet_cache_lookups", "Sentences looked up: hit or miss.", ["result"])
CACHE_FAILURES = Counter("motet_cache_failures", "Times that the cache did not answer.")


class ServiceMeters:
    """One service's series. Finding a series by its labels costs more than updating it."""

    def __init__(self, service: str) -> None:
        self.queue_depth = QUEUE_DEPTH.labels(service)
        self.batch_size = BATCH_SIZE.labels(service)
        self.batch_seconds = BATCH_SECONDS.labels(service)


service_meters = cache(ServiceMeters)


@cache
def reply_meters(route: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(route, status), REQUEST_SECONDS.labels(route)


def exposition() -> bytes:
    """This process's figures, or the sums over all workers if there are several."""
    if not (folder := os.environ.get(SHARED_FOLDER)):
        return generate_latest(REGISTRY)
    for file in Path(folder).glob("gauge_livesum_*.db"):
        worker = int(file.stem.rpartition("_")[2])
        try:
            os.kill(worker, 0)
        except ProcessLookupError:
            multiprocess.mark_process_dead(worker)  # type: ignore[no-untyped-call]
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def set_in_use(model: ModelCard, in_use: bool) -> None:
    MODELS.labels(model.name, model.pair, model.version).set(in_use)
