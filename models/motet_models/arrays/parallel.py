"""Work on every core: threads for kernels, which release the GIL, and processes for Python."""

import math
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from motet_shared.machine import cpu_quota

Job = TypeVar("Job")
Result = TypeVar("Result")

_MOST_PROCESSES = 8
_CHUNKS_FOR_A_PROCESS = 4
"""The least work for which a process is started, since starting one takes a second or more."""
_IDLE_SECONDS = 10
"""An idle process ends after this long, so that none outlives a killed parent."""

_cpu_quota = cache(cpu_quota)


def core_count() -> int:
    """The cores that this process may run on, or as many as its container's quota pays for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cores or 1, _cpu_quota()))


def map_on_cores(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """Results in job order. Split jobs by the data, so that results do not depend on cores."""
    with ThreadPoolExecutor(core_count()) as pool:
        return list(pool.map(work, jobs))


def run_in_parallel(*tasks: Callable[[], object]) -> None:
    map_on_cores(lambda task: task(), tasks)


def map_in_processes(
    work: Callable[[Sequence[Job]], Iterable[Result]], jobs: Sequence[Job], chunk: int
) -> Iterator[Result]:
    """Results in the order of the jobs, of which `work` takes a chunk at a time.

    Unlike the standard library's, loky's processes neither fork threads nor run a user's script.
    """
    chunks = [jobs[start : start + chunk] for start in range(0, len(jobs), chunk)]
    count = min(core_count(), _MOST_PROCESSES, len(chunks) // _CHUNKS_FOR_A_PROCESS)
    if count < 2:
        yield from (result for some in chunks for result in work(some))
        return
    from loky import ProcessPoolExecutor

    leaves_interrupts = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    pool = ProcessPoolExecutor(count, timeout=_IDLE_SECONDS, **leaves_interrupts)
    try:
        yield from (result for results in pool.map(work, chunks) for result in results)
    finally:
        pool.shutdown(kill_workers=True)
