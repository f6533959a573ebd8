"""Runs `motet train` as a user does, and measures its time and memory."""

import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil


def timed_training(
    label: str, data: Path, pair: str, columns: str, out: Path, *options: str
) -> None:
    """Prints a table's row. The memory is the most that all its processes held at once."""
    files = [f"--corpus={data / 'train.tsv'}", f"--dev={data / 'dev.tsv'}", f"--out={out}"]
    command = ["train", f"--pair={pair}", f"--columns={columns}", *files, *options]
    started, used, peak = time.monotonic(), _children_seconds(), 0
    with psutil.Popen([sys.executable, "-m", "motet", *command], stdout=sys.stderr) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    seconds, cpu = time.monotonic() - started, _children_seconds() - used
    print(f"| {label} | {seconds:.0f} | {cpu:.0f} | {peak / 1e9:.1f} |", flush=True)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
