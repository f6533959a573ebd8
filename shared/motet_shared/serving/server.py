"""Running an app on a socket, in one process or several, until it is told to stop."""

import gc
import resource
import socket
import sys
from collections.abc import Callable
from functools import partial

import uvicorn
from starlette.types import ASGIApp

from motet_shared.errors import InputError
from motet_shared.serving.logs import log_as_json
from motet_shared.serving.middleware import RequestMiddleware, ServerSettings
from motet_shared.serving.protocol import HttpProtocol
from motet_shared.serving.root_path import RootPath
from motet_shared.serving.wire import KEEP_ALIVE_SECONDS
from motet_shared.serving.workers import run_workers, start_worker

DRAIN_SECONDS = 60

# libuv accepts one connection from a socket in each turn of the loop. A busy loop turns seldom, so
# with a single socket a burst would wait unseen in the kernel, neither answered nor turned away.
_SOCKET_COPIES = 32

_OPEN_FILES = 10_000

# Python would look for cycles after 700, which is several times within each batch of requests.
_GC_THRESHOLD = 20_000

# A short request gives up the GIL about a hundred times. Beside a thread that is busy with a long
# text, Python's 5 ms for getting it back would add up to half a second.
_SWITCH_SECONDS = 0.0005


def bind(host: str, port: int) -> socket.socket:
    """Binds a socket without listening. Connections are refused until a server runs on it."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise InputError(
            f"cannot listen on {host}:{port} ({error.strerror}): choose another --host or --port"
        ) from None
    return listener


def run_server(
    make_app: Callable[[], ASGIApp], listener: socket.socket, settings: ServerSettings
) -> None:
    """Serves until SIGINT or SIGTERM, then finishes the requests under way.

    Each worker accepts connections only once `make_app` has returned, so that is where to warm
    up. With several workers, `make_app` must be picklable.
    """
    log_as_json(settings.service, settings.log_level)
    _raise_open_file_limit()
    config = partial(
        uvicorn.Config,
        access_log=False,  # a query string can hold users' text
        log_config=None,
        proxy_headers=False,
        server_header=False,
        http=HttpProtocol,
        ws="none",
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_lame_duck=settings.linger,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    listeners = [listener, *(listener.dup() for _ in range(_SOCKET_COPIES - 1))]
    if settings.workers == 1:
        uvicorn.Server(config(_served_app(make_app, settings))).run(listeners)
        return
    shared = config(
        partial(_worker_app, make_app, settings),
        factory=True,
        workers=settings.workers,
        timeout_worker_healthcheck=30,  # on a busy machine, imports alone outlast the default
    )
    run_workers(shared, listeners)


def _raise_open_file_limit() -> None:
    """The usual limit of 1,024 open files would be reached before the queue is full."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _served_app(make_app: Callable[[], ASGIApp], settings: ServerSettings) -> ASGIApp:
    app = RequestMiddleware(make_app(), settings)
    gc.freeze()  # what is loaded by now stays, and scanning it again would stall requests
    gc.set_threshold(_GC_THRESHOLD)
    sys.setswitchinterval(_SWITCH_SECONDS)
    return RootPath(app, settings.root_path) if settings.root_path else app


def _worker_app(make_app: Callable[[], ASGIApp], settings: ServerSettings) -> ASGIApp:
    log_as_json(settings.service, settings.log_level)
    return start_worker(partial(_served_app, make_app, settings))
