"""The Prometheus metrics at /metrics. No label holds anything that a client sent."""

import os
import time
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
    multiprocess,
)
from prometheus_client.registry import Collector

from motet_shared.cards import ModelCard

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""The variable that names where the workers of one server keep their figures."""

NO_KEY, _OTHER_KEYS = "(none)", "(other)"  # no key's name has brackets
_MOST_KEYS = 500

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
_SIZES = (1, 2, 4, 8, 16, 32, 64)
_ROUTE = ("pair", "strategy")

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
TEXTS = Counter("motet_texts", "Texts translated.", _ROUTE)
CHARACTERS = Counter("motet_characters", "Characters of the texts translated.", _ROUTE)
TRANSLATION_SECONDS = Histogram(
    "motet_translation_seconds", "Time to translate a request's texts.", _ROUTE, buckets=_SECONDS
)
WARNINGS = Counter("motet_warnings", "Warnings of the meaning check.", ["kind", *_ROUTE])
KEY_REQUESTS = Counter("motet_key_requests", "Requests, by the name of their key.", ["key"])
KEY_CHARACTERS = Counter("motet_key_characters", "Characters translated for a key.", ["key"])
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
STORE_FAILURES = Counter("motet_store_failures", "Times that syncing with the store failed.")


class ServiceMeters:
    """One service's series. Finding a series by its labels costs more than updating it."""

    def __init__(self, service: str) -> None:
        self.queue_depth = QUEUE_DEPTH.labels(service)
        self.batch_size = BATCH_SIZE.labels(service)
        self.batch_seconds = BATCH_SECONDS.labels(service)


class TranslationMeters:
    """The series of a pair and a strategy. Only a model's own names get this far."""

    def __init__(self, pair: str, strategy: str) -> None:
        self._labels = pair, strategy
        self._texts = TEXTS.labels(pair, strategy)
        self._characters = CHARACTERS.labels(pair, strategy)
        self._seconds = TRANSLATION_SECONDS.labels(pair, strategy)

    def count(self, texts: Sequence[str], warning_kinds: Iterable[str], started: float) -> None:
        characters = sum(map(len, texts))
        self._texts.inc(len(texts))
        self._characters.inc(characters)
        self._seconds.observe(time.monotonic() - started)
        if for_key := _characters_for_key.get():
            for_key.inc(characters)
        for kind in warning_kinds:
            WARNINGS.labels(kind, *self._labels).inc()


service_meters = cache(ServiceMeters)
translation_meters = cache(TranslationMeters)
_key_meters: dict[str, tuple[Counter, Counter]] = {}
_characters_for_key = ContextVar[Counter | None]("characters_for_key", default=None)


def count_request_by(key: str) -> None:
    """Counts a request, and whatever it goes on to have translated, under its key's name."""
    if key not in _key_meters:
        if len(_key_meters) >= _MOST_KEYS and key != NO_KEY:
            key = _OTHER_KEYS
        _key_meters[key] = KEY_REQUESTS.labels(key), KEY_CHARACTERS.labels(key)
    requests, characters = _key_meters[key]
    requests.inc()
    _characters_for_key.set(characters)


@cache
def reply_meters(route: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(route, status), REQUEST_SECONDS.labels(route)


def exposition(with_keys: bool = True) -> bytes:
    """The text of /metrics. The keys' names say who the clients are, so they can be left out."""
    lines = generate_latest(_registry()).splitlines(keepends=True)
    return b"".join(line for line in lines if with_keys or not line.startswith(b"motet_key_"))


def _registry() -> CollectorRegistry:
    """This process's figures, or the sums over all workers if there are several."""
    if not (folder := os.environ.get(SHARED_FOLDER)):
        return REGISTRY
    alive = []
    for file in Path(folder).glob("gauge_livesum_*.db"):
        worker = int(file.stem.rpartition("_")[2])
        try:
            os.kill(worker, 0)
            alive.append(worker)
        except ProcessLookupError:
            multiprocess.mark_process_dead(worker)  # type: ignore[no-untyped-call]
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    registry.register(_WorkerCollector(alive))
    return registry


class _WorkerCollector(Collector):
    """The CPU time, memory and open files of each worker, by its process id."""

    def __init__(self, workers: Iterable[int]) -> None:
        self._workers = workers

    def collect(self) -> Iterable[Metric]:
        families: dict[str, Metric] = {}
        for worker in self._workers:
            for own in ProcessCollector(pid=partial(int, worker), registry=None).collect():
                family = families.setdefault(
                    own.name, Metric(own.name, own.documentation, own.type)
                )
                for sample in own.samples:
                    family.add_sample(sample.name, {"worker": str(worker)}, sample.value)
        return families.values()


def set_in_use(model: ModelCard, in_use: bool) -> None:
    MODELS.labels(model.name, model.pair, model.version).set(in_use)
