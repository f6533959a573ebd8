"""The web pages: the translator at /, and the operator's console.

A page holds no data, and needs no key. Every address in it is relative, so it works under any path.
"""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import Headers
from starlette.routing import Match, Route
from starlette.types import Scope

_FOLDER = Path(__file__).parents[2] / "web"
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
}


class _WithoutKey(Route):
    """Leaves a request with a key to the API, where `ui` can be the name of an experiment."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, child = super().matches(scope)
        is_api = match == Match.PARTIAL or (
            match == Match.FULL
            and Headers(scope=scope).get("authorization", "").lower().startswith("bearer")
        )
        return (Match.NONE, {}) if is_api else (match, child)


def console_redirect() -> Route:
    """For the console's address without its slash. It must come before the experiments' routes."""

    async def redirect(_request: Request) -> Response:
        return RedirectResponse("ui/")

    return _WithoutKey("/experiments/ui", redirect, include_in_schema=False)


def page_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    paths = (path for path in _FOLDER.glob("*/*") if path.suffix in _MEDIA_TYPES)
    files = {path.relative_to(_FOLDER).as_posix(): path for path in paths}

    @router.get("/static/{name:path}")
    def static(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        path = files[name]
        return Response(path.read_bytes(), headers=_HEADERS, media_type=_MEDIA_TYPES[path.suffix])

    @router.api_route("/", methods=["GET", "HEAD"])
    def page() -> Response:
        return static("translate/index.html")

    @router.api_route("/experiments/ui/", methods=["GET", "HEAD"])
    def console() -> Response:
        reply = static("console/index.html")
        reply.headers["X-Frame-Options"] = "DENY"  # or another site could have its buttons clicked
        return reply

    return router
