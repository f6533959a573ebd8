"""The web pages: the translator at /, and the operator's page for experiments."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.staticfiles import StaticFiles

_FOLDER = Path(__file__).parents[2] / "web" / "translate"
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


def experiments_page() -> StaticFiles:
    """The page holds no data: it calls the experiments' routes with the admin key."""
    return StaticFiles(packages=[("motet_gateway", "web/experiments")], html=True)


def page_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    files = {path.name: path for path in _FOLDER.iterdir() if path.suffix in _MEDIA_TYPES}

    @router.get("/static/{name}")
    def static(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        path = files[name]
        return Response(path.read_bytes(), headers=_HEADERS, media_type=_MEDIA_TYPES[path.suffix])

    @router.api_route("/", methods=["GET", "HEAD"])
    def page() -> Response:
        return static("index.html")

    return router
