"""How many processes and threads `motet serve` runs, unless it is told."""

from collections.abc import Iterable

from motet_shared.cards import ModelCard

_MOST_WORKERS = 8
_THREADS_FOR_A_REQUEST = 4
"""More gain it little, since its share in Python runs on one."""
_WORKER_BYTES = 1536 << 20
"""Room for a worker to compile its kernels, or to index a large memory. Models are shared."""


def default_workers(cards: Iterable[ModelCard], cores: int, memory: int) -> int:
    """One for each core, since most of a request's time is in Python, which uses only one.

    A system that takes text gets a single worker. Each would hold its own copy of a neural model,
    and would open its own share of connections to an outside engine.
    """
    if any(system.takes == "text" for card in cards for system in card.systems.values()):
        return 1
    return max(min(cores, memory // _WORKER_BYTES, _MOST_WORKERS), 1)


def default_threads(cores: int, workers: int) -> int:
    """A worker's share of the cores, but enough for a large request to use those that are idle."""
    return max(cores // workers, min(cores, _THREADS_FOR_A_REQUEST))
