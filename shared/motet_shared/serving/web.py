"""What every HTTP app has: one shape of error, health routes, and a way to run."""

import gc
import os
import socket
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from motet_shared.errors import InputError, MotetError, UnavailableError

KEEP_ALIVE_SECONDS = 75
"""Clients must give up an idle connection sooner, or they would send on one that is closing."""

_DRAIN_SECONDS = 20


def new_app(
    title: str,
    check_ready: Callable[[], Awaitable[None]] | None = None,
    **settings: Any,
) -> FastAPI:
    """An app whose /readyz answers 200 unless `check_ready` raises UnavailableError."""
    app = FastAPI(title=title, version=_release(), **settings)
    for kind in (MotetError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _error_reply)

    @app.get("/healthz", tags=["health"])
    async def healthz() -> dict[str, str]:
        """200 while the process is running."""
        return {"status": "ok"}

    @app.get("/readyz", tags=["health"], responses={503: {"description": "Not ready"}})
    async def readyz() -> dict[str, str]:
        """200 once work would succeed at full speed."""
        if check_ready:
            await check_ready()
        return {"status": "ready"}

    return app


async def _error_reply(request: Request, error: Exception) -> Response:
    status, message, headers = 500, str(error), None
    match error:
        case InputError() | ClientDisconnect():
            status = 400
        case UnavailableError():
            status, headers = 503, {"Retry-After": "1"}
        case HTTPException():
            status, headers = error.status_code, dict(error.headers or {})
            message = f"{error.detail}: /docs lists the routes and their methods"
        case MotetError():
            pass
        case _:
            message = "Motet failed on this request: the server's log has the cause"
    return JSONResponse({"error": message}, status, headers)


def _release() -> str:
    with suppress(PackageNotFoundError):
        return version("motet")
    return "unreleased"


def bind(host: str, port: int) -> socket.socket:
    """Claims an address. Connections are refused until a server runs on it."""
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


def run_server(make_app: Callable[[], FastAPI], listener: socket.socket, workers: int = 1) -> None:
    """Serves until SIGINT or SIGTERM, then finishes the requests under way.

    Each worker accepts connections only once `make_app` has returned, so that is where to warm
    up. With several workers, `make_app` must be picklable.
    """
    config = partial(
        uvicorn.Config,
        access_log=False,  # a query string can hold users' text
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    if workers == 1:
        uvicorn.Server(config(_lasting_app(make_app))).run([listener])
        return
    shared = config(
        partial(_worker_app, make_app),
        factory=True,
        workers=workers,
        timeout_worker_healthcheck=30,  # on a busy machine, imports alone outlast the default
    )
    supervisor = Multiprocess(shared, [listener])
    supervisor.run()
    if any(process.exitcode == STARTUP_FAILURE for process in supervisor.processes):
        raise MotetError("a worker could not start")


def _lasting_app(make_app: Callable[[], FastAPI]) -> FastAPI:
    app = make_app()
    gc.freeze()  # what is loaded by now stays, and scanning it again would stall requests
    return app


def _worker_app(make_app: Callable[[], FastAPI]) -> FastAPI:
    try:
        return _lasting_app(make_app)
    except MotetError as error:
        print(f"motet: {error}", file=sys.stderr, flush=True)
        os._exit(STARTUP_FAILURE)  # at once: the supervisor would take a slow exit for a hang
