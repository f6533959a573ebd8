"""Child processes that are started again when they die, and that end when their parent does."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Self

from motet.server.forking import end_with_parent, run_in_fork
from motet_shared.errors import MotetError

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

# A process that keeps dying is started no more often than this.
_RESTART_SECONDS = 3.0
_KEPT_LINES = 3
_FULL_DISK_BYTES = 1 << 20


@dataclass
class ChildProcess:
    name: str
    command: Sequence[str]
    address: str
    tier: int
    """It depends on those of lower tiers."""
    variables: Mapping[str, str] = field(default_factory=dict)
    stdin: str = ""
    """Its standard input, which unlike its arguments is hidden from other users."""
    folder: Path | None = None
    files: Sequence[int] = ()
    """The open files that it inherits."""
    main: Callable[[], object] | None = None
    """What the command does. Where it can, a fork runs this, and so shares the parent's memory."""
    retired: float | None = None
    """When it was told to stop for good."""

    def start(self) -> None:
        self.started = time.monotonic()
        in_child: Callable[[], None] | None = end_with_parent if sys.platform == "linux" else None
        if in_child and self.main:
            sys.stdout.flush()  # or the fork would write it again
            in_child = partial(run_in_fork, self.name, self.main, self.variables)
        self.process = subprocess.Popen(
            self.command,
            cwd=self.folder,
            pass_fds=self.files,
            env={**os.environ, **self.variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,  # Motet logs on standard error, but Redis here
            process_group=0,  # Ctrl-C reaches only the parent, which keeps the order
            preexec_fn=in_child,
        )
        assert self.process.stdin
        assert self.process.stdout
        self._last_lines = deque[bytes](maxlen=_KEPT_LINES)
        self._reader = threading.Thread(
            target=_read_lines, args=(self.process.stdout, self._last_lines), daemon=True
        )
        self._reader.start()
        with self.process.stdin:
            self.process.stdin.write(self.stdin.encode())
        print(f"{self.name:<24} {self.address:<16} process {self.process.pid}", flush=True)

    def cause_of_end(self) -> str:
        """In a few words, and then the last lines that it wrote if it ended by itself."""
        if (status := self.process.returncode) == -signal.SIGKILL:
            return "it was killed, perhaps for lack of memory"
        if status < 0:
            return f"it got the signal {-status}, {signal.strsignal(-status)}"
        cause = f"it ended with status {status}"
        if (
            self.folder
            and self.folder.exists()
            and shutil.disk_usage(self.folder).free < _FULL_DISK_BYTES
        ):
            cause = f"the disk of {self.folder} is full, so free some space there"
        self._reader.join(0.5)  # a process of its own can still hold the pipe
        lines = [line.decode(errors="replace").rstrip() for line in self._last_lines.copy()]
        return "\n  ".join(
            [cause if lines else f"{cause}, and any message of its is above", *lines]
        )


class Supervisor:
    """Runs child processes. It stops the highest tier first, which needs the others to drain."""

    def __init__(self, grace_seconds: float) -> None:
        self._grace_seconds = grace_seconds
        self._children: list[ChildProcess] = []

    def __enter__(self) -> Self:
        self._handlers = [signal.signal(number, _exit) for number in _STOP_SIGNALS]
        return self

    def __exit__(self, *_exception: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, self._kill)  # asked a second time, do not wait
        for tier in sorted({child.tier for child in self._children}, reverse=True):
            self._stop([child.process for child in self._children if child.tier == tier])
        for number, handler in zip(_STOP_SIGNALS, self._handlers, strict=True):
            signal.signal(number, handler)

    def start(self, child: ChildProcess) -> None:
        try:
            child.start()
        finally:
            if hasattr(child, "process"):
                self._children.append(child)

    def retire(self, child: ChildProcess) -> None:
        """Lets a child finish its requests, and does not wait for it."""
        child.retired = time.monotonic()
        child.process.terminate()

    def forget_retired(self) -> None:
        for child in self._children.copy():
            if child.retired and child.process.poll() is not None:
                self._children.remove(child)
            elif child.retired and time.monotonic() - child.retired > self._grace_seconds:
                child.process.kill()

    def wait_until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            for child in self._ended():
                raise MotetError(f"the {child.name} could not start: {child.cause_of_end()}")
            time.sleep(0.05)

    def restart_ended(self) -> None:
        for child in self._ended():
            if time.monotonic() - child.started >= _RESTART_SECONDS:
                print(
                    f"motet: restarting the {child.name}: {child.cause_of_end()}", file=sys.stderr
                )
                child.start()

    def _ended(self) -> list[ChildProcess]:
        wanted = (child for child in self._children if not child.retired)
        return [child for child in wanted if child.process.poll() is not None]

    def _stop(self, processes: Sequence[subprocess.Popen[bytes]]) -> None:
        deadline = time.monotonic() + self._grace_seconds
        for process in processes:
            process.terminate()
            process.send_signal(signal.SIGCONT)
        for process in processes:
            try:
                process.wait(max(deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def _kill(self, *_signal: object) -> None:
        for child in self._children:
            child.process.kill()


def _read_lines(pipe: IO[bytes], lines: deque[bytes]) -> None:
    with pipe:
        lines.extend(pipe)


def _exit(*_signal: object) -> None:
    sys.exit(0)
