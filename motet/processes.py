"""Child processes that end when their parent does."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Self

from motet_shared.errors import MotetError

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_GRACE_SECONDS = 25
_PR_SET_PDEATHSIG = 1


class Processes:
    """Stops them last first, so that each can finish its work with those that it depends on."""

    def __init__(self) -> None:
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        self._handlers = [signal.signal(number, _leave) for number in _STOP_SIGNALS]
        return self

    def __exit__(self, *_exception: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, self._kill)  # asked a second time, do not wait
        deadline = time.monotonic() + _GRACE_SECONDS
        for process in reversed(self.running.values()):
            process.terminate()
            process.send_signal(signal.SIGCONT)
            try:
                process.wait(max(deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
        for number, handler in zip(_STOP_SIGNALS, self._handlers, strict=True):
            signal.signal(number, handler)

    def start(
        self,
        name: str,
        command: Sequence[str],
        variables: Mapping[str, str] = {},
        given: str = "",
    ) -> int:
        """Starts a process with `given` on its standard input, and returns its id."""
        process = subprocess.Popen(
            command,
            env={**os.environ, **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,  # errors and warnings come on standard error
            start_new_session=True,  # Ctrl-C reaches only the parent, which keeps the order
            preexec_fn=_end_with_parent if sys.platform == "linux" else None,
        )
        self.running[name] = process
        assert process.stdin
        with process.stdin:
            process.stdin.write(given.encode())
        return process.pid

    def wait_until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            for name in self.reap():
                raise MotetError(f"the {name} could not start: its own message is above")
            time.sleep(0.05)

    def reap(self) -> list[str]:
        """The names of those that have ended since the last call."""
        ended = [name for name, process in self.running.items() if process.poll() is not None]
        for name in ended:
            del self.running[name]
        return ended

    def _kill(self, *_signal: object) -> None:
        for process in self.running.values():
            process.kill()


def _leave(*_signal: object) -> None:
    sys.exit(0)


def _end_with_parent() -> None:
    """Has Linux end the child even when the parent is killed outright."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
