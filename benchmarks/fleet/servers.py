"""`motet serve` and `motet fleet` as child processes, and what they use of the machine."""

import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

NO_CACHE = "--cache-seconds=0"

_LISTED = re.compile(r"(\S+) +(?:port (\d+))? +process (\d+)")


class Server:
    """Follows what the command prints, and so knows the newest process of each replica."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.port = 0
        self._replicas: dict[tuple[str, str], psutil.Process] = {}
        self._process = process
        threading.Thread(target=self._read, daemon=True).start()
        while not self.port:
            if process.poll() is not None:
                raise RuntimeError("the server did not start")
            time.sleep(0.1)

    def processes(self) -> list[tuple[str, psutil.Process]]:
        listed = [(name, process) for (name, _), process in self._replicas.items()]
        return listed or [("serve", psutil.Process(self._process.pid))]

    def named(self, name: str) -> list[psutil.Process]:
        return [process for each, process in self.processes() if each == name]

    def megabytes(self, measure: str = "uss") -> float:
        """By default the memory that is the processes' own, which leaves out shared models."""
        return sum(megabytes(process, measure) for _, process in self.processes())

    def _read(self) -> None:
        for line in self._process.stdout or ():
            if listed := _LISTED.match(line):
                self._replicas[listed[1], listed[2]] = psutil.Process(int(listed[3]))
            elif address := re.search(r":(\d+)/translate", line):
                self.port = int(address[1])


def megabytes(process: psutil.Process, measure: str) -> float:
    return float(getattr(process.memory_full_info(), measure)) / 1e6


@contextmanager
def running(
    command: str,
    models: Path,
    *options: str,
    program: Sequence[str] = ("-m", "motet"),
    workers: int | None = 1,
) -> Iterator[Server]:
    """`serve` has one worker, whose process can then be measured. None leaves it its default."""
    if command == "serve" and workers:
        options = (f"--workers={workers}", *options)
    with tempfile.TemporaryDirectory() as scratch, Path(scratch, "log").open("w") as log:
        state = f"--data={scratch}" if command == "fleet" else f"--store={scratch}/store.sqlite"
        arguments = [command, f"--models={models}", "--host=127.0.0.1", "--port=0", state, *options]
        with subprocess.Popen(
            [sys.executable, *program, *arguments],
            stdout=subprocess.PIPE,
            stderr=log,
            encoding="utf-8",
        ) as process:
            try:
                yield Server(process)
            finally:
                process.terminate()


@contextmanager
def throttled(processes: Sequence[psutil.Process], share: float) -> Iterator[None]:
    """Holds each process to a share of a core, by pausing it whenever it has had more."""
    done = threading.Event()

    def hold(process: psutil.Process) -> None:
        start, used = time.monotonic(), cpu_seconds(process)
        while not done.wait(0.005):
            ahead = (cpu_seconds(process) - used) / share - (time.monotonic() - start)
            if ahead > 0:
                process.suspend()
                done.wait(ahead)
                process.resume()

    holders = [threading.Thread(target=hold, args=(process,)) for process in processes]
    for holder in holders:
        holder.start()
    try:
        yield
    finally:
        done.set()
        for holder in holders:
            holder.join()


def cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def cpu_seconds_with_children(process: psutil.Process) -> float:
    """A gateway reads a large file in a process of its own."""
    running = 0.0
    with suppress(psutil.NoSuchProcess):
        running = sum(map(cpu_seconds, process.children()))
    times = process.cpu_times()
    return running + times.user + times.system + times.children_user + times.children_system


def is_listening(process: psutil.Process) -> bool:
    return any(
        each.status == psutil.CONN_LISTEN or (each.family == socket.AF_UNIX and each.laddr)
        for each in process.net_connections("all")
    )
