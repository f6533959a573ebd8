"""The base of every HTTP app: JSON error replies, and the health and metrics routes."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from ipaddress import ip_address
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from motet_shared.errors import InputError, MotetError, UnavailableError
from motet_shared.serving.metrics import exposition
from motet_shared.serving.root_path import route_path
from motet_shared.serving.wire import INVENTORY_PATH

OPERATOR_PATHS = frozenset(
    {"/health", "/healthz", "/readyz", "/metrics", "/status", INVENTORY_PATH}
)
"""Answered however full the server is, and neither logged nor counted."""

_DEEPL_PREFIXES = ("/v2/", "/v3/")
_PROXY_HEADERS = frozenset({b"forwarded", b"x-forwarded-for", b"x-forwarded-proto", b"x-real-ip"})


class ReadTimeoutError(MotetError):
    """A request's body stopped arriving."""


def new_app(
    title: str, check_ready: Callable[[], Awaitable[None]] | None = None, **settings: Any
) -> FastAPI:
    """An app whose /readyz answers 200 unless `check_ready` raises UnavailableError."""
    # FastAPI's own spans would export query strings, and so users' text and keys.
    telemetry: Any = {"tracing": False, "metrics": False, "logs": False}
    app = FastAPIOffline(  # it serves the files of /docs, which FastAPI would take from a CDN
        redoc_url=None, title=title, version=_release(), telemetry=telemetry, **settings
    )
    for kind in (MotetError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _handle_error)

    @app.get("/healthz", tags=["health"])
    @app.get("/health", include_in_schema=False)  # LibreTranslate's name for it
    async def healthz() -> dict[str, str]:
        """200 while the process is running."""
        return {"status": "ok"}

    @app.get("/readyz", tags=["health"], responses={503: {"description": "Not ready"}})
    async def readyz() -> dict[str, str]:
        """200 once work would succeed at full speed."""
        if check_ready:
            await check_ready()
        return {"status": "ready"}

    @app.get("/metrics", include_in_schema=False)
    async def metrics(request: Request) -> Response:
        return Response(exposition(with_keys=_is_inside(request)), media_type=CONTENT_TYPE_LATEST)

    return app


def is_proxied(request: Request) -> bool:
    """Whether a proxy says that it passed the request on."""
    return not _PROXY_HEADERS.isdisjoint(dict(request.scope["headers"]))


def _is_inside(request: Request) -> bool:
    """Whether a request came from a private address, and not through a proxy."""
    with suppress(ValueError):
        if request.client and not is_proxied(request):
            return not ip_address(request.client.host).is_global
    return False


async def _handle_error(request: Request, error: Exception) -> Response:
    return error_reply(route_path(request.scope), error)


def error_reply(path: str, error: Exception) -> Response:
    status, message, headers = 500, str(error), None
    match error:
        case InputError() | ClientDisconnect():
            status = 400
        case ReadTimeoutError():
            status, headers = 408, {"Connection": "close"}
        case UnavailableError():
            status, headers = 503, {"Retry-After": "1"}
        case HTTPException():
            status, headers = error.status_code, dict(error.headers or {})
            message = f"{error.detail}: /docs lists the routes and their methods"
        case _ if not isinstance(error, MotetError):
            message = "Motet failed on this request: the server's log has the cause"
    return json_error(path, status, message, headers)


def json_error(
    path: str, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    """DeepL's routes repeat the error as `message`, which is what its clients show."""
    fields = ("error", "message") if path.startswith(_DEEPL_PREFIXES) else ("error",)
    return JSONResponse(dict.fromkeys(fields, message), status, headers)


def _release() -> str:
    with suppress(PackageNotFoundError):
        return version("motet")
    return "unreleased"
