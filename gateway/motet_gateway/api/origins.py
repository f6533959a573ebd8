"""Which routes a web page on another origin may call."""

import re
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from motet_shared.errors import InputError
from motet_shared.serving.context import ID_HEADER, TRACE_HEADER
from motet_shared.serving.root_path import route_path
from motet_shared.serving.web import json_error

ANY_ORIGIN = "*"
NO_ORIGIN = "none"
_FOREIGN = "motet.foreign_origin"

# A route that is in neither list is closed, so a new admin route is safe from the start.
_STATELESS = re.compile(
    r"/(translate|detect|languages|models|normalize|combine|frontend/settings|openapi\.json"
    r"|static/.+|health|healthz|readyz|translate_file|download_file/.+|v2/(translate|document(/.+)?)"
    r"|v2/(languages|glossary-language-pairs)|v3/languages(/resources)?)/?"
)
_STORED = re.compile(r"/(feedback|suggest|v2/usage|memories|(v[23]/)?glossaries)(/.*)?")
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/?#@*\s]+")
_DEFAULT_PORT = re.compile(r"^(http://.+):80$|^(https://.+):443$")


def parse_origins(setting: str) -> frozenset[str]:
    """The origins as browsers spell them, from `*`, `none` or a list joined by commas."""
    origins = {each.lower().rstrip("/") for each in setting.replace(",", " ").split()} - {NO_ORIGIN}
    for origin in origins - {ANY_ORIGIN}:
        if not _ORIGIN.fullmatch(origin):
            raise InputError(
                f"--cors-origins has {origin!r}: give {ANY_ORIGIN}, {NO_ORIGIN}, or origins such "
                "as https://example.com, with no path"
            )
    return frozenset(_DEFAULT_PORT.sub(r"\1\2", origin) for origin in origins)


def data_owner(scope: Scope, key: str | None) -> str | None:
    """Whose stored data a request may name. Without keys, another origin's page owns none."""
    return f"{_FOREIGN} {key or ''}" if _FOREIGN in scope else key


class OriginPolicy:
    """ASGI middleware that answers CORS, and refuses what another origin may not do.

    Leaving out the CORS headers would not be enough: a browser sends a form without asking first.
    """

    def __init__(self, app: ASGIApp, origins: Collection[str], keys_required: bool) -> None:
        self._app = app
        self._keys_required = keys_required
        self._cors = CORSMiddleware(
            app,
            allow_origins=origins,
            allow_methods=("GET", "POST", "PUT", "PATCH", "DELETE"),
            allow_headers=("Authorization", "X-Requested-With", ID_HEADER, TRACE_HEADER),
            expose_headers=("Content-Disposition", "Retry-After", ID_HEADER),
            max_age=7200,  # the most that Chromium keeps
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        origin = _foreign_origin(scope)
        if origin is None:
            await self._app(scope, receive, send)
        elif refusal := self._refusal(origin, route_path(scope)):
            await json_error(route_path(scope), 403, refusal)(scope, receive, send)
        else:
            if not self._keys_required:
                scope[_FOREIGN] = True
            await self._cors(scope, receive, send)

    def _refusal(self, origin: str, path: str) -> str | None:
        if not self._cors.is_allowed_origin(origin):
            return "pages on this origin may not call Motet: add it to --cors-origins"
        if _STATELESS.fullmatch(path):
            return None
        if not _STORED.fullmatch(path):
            return (
                "a page on another origin may not call this route: use Motet's own pages, "
                "and have any proxy pass on the Host header"
            )
        if not self._keys_required:
            return "a page on another origin may reach stored data only under --require-keys"
        return None


def _foreign_origin(scope: Scope) -> str | None:
    """The origin of the page that sent a request, unless it is one of Motet's own."""
    if b"origin" not in dict(scope.get("headers", ())):
        return None
    headers = Headers(scope=scope)
    origin = headers["origin"]
    # Browsers send this header only to HTTPS and to localhost. No proxy's rewriting upsets it.
    if site := headers.get("sec-fetch-site"):
        return None if site == "same-origin" else origin
    hosts = headers.get("host"), headers.get("x-forwarded-host")
    return None if origin.partition("://")[2] in filter(None, hosts) else origin
