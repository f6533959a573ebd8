"""Several processes on one socket, which start and stop as a single one would."""

import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from motet_shared.errors import MotetError
from motet_shared.serving.metrics import SHARED_FOLDER


def run_workers(config: uvicorn.Config, listeners: list[socket.socket]) -> None:
    with tempfile.TemporaryDirectory(prefix="motet-metrics-") as folder:
        os.environ[SHARED_FOLDER] = folder
        supervisor = _Supervisor(config, listeners)
        supervisor.run()
    if any(process.exitcode == STARTUP_FAILURE for process in supervisor.processes):
        raise MotetError("a worker could not start")


def start_worker(make_app: Callable[[], ASGIApp]) -> ASGIApp:
    """Makes a worker's app. That can take minutes, during which a signal ends it at once."""
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        with _handling(signal.SIGINT, signal.SIG_DFL), _handling(signal.SIGTERM, signal.SIG_DFL):
            return make_app()
    except MotetError as error:
        print(f"motet: {error}", file=sys.stderr, flush=True)
        os._exit(STARTUP_FAILURE)  # at once: the supervisor would take a slow exit for a hang


class _Supervisor(Multiprocess):
    def __init__(self, config: uvicorn.Config, listeners: list[socket.socket]) -> None:
        is_under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
        super().__init__(config, listeners)
        if is_under_nohup:
            signal.signal(signal.SIGHUP, signal.SIG_IGN)

    def init_processes(self) -> None:
        # Workers inherit this, so that Ctrl-C during their imports prints no tracebacks.
        with _handling(signal.SIGINT, signal.SIG_IGN):
            super().init_processes()

    def keep_subprocess_alive(self) -> None:
        for worker in self.processes:  # or a ping would wait out its timeout for one that dies
            worker.child_conn.close()
        super().keep_subprocess_alive()

    def terminate_all(self) -> None:
        super().terminate_all()
        for listener in self.sockets:  # or new connections would wait while the workers drain
            listener.close()

    def handle_hup(self) -> None:
        """The terminal has closed. uvicorn would start the workers again."""
        self.should_exit.set()

    handle_quit = handle_hup


@contextmanager
def _handling(number: signal.Signals, handler: signal.Handlers) -> Iterator[None]:
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


def _stop_with_parent() -> None:
    """Ends a worker when its supervisor is killed, so that it does not keep the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
