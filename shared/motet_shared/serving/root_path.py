"""Serving under a path such as /motet, behind a proxy that strips it or one that does not."""

import re

from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from motet_shared.errors import InputError

_ROOT = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


def parse_root_path(setting: str) -> str:
    """The path without its last slash, as ASGI has it."""
    if not _ROOT.fullmatch(root := setting.removesuffix("/")):
        raise InputError(f"--root-path has {setting!r}: give a plain path such as /motet")
    return root


def route_path(scope: Scope) -> str:
    """A request's path below the root path."""
    path: str = scope["path"]
    return path.removeprefix(scope.get("root_path", ""))


class RootPath:
    """ASGI middleware. Probes and callers beside the proxy may leave the root path out."""

    def __init__(self, app: ASGIApp, root: str) -> None:
        self._app = app
        self._root = root

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            if scope["path"] == self._root and scope["method"] == "GET":
                # The page's links are relative, so they need the slash.
                await RedirectResponse(f"{self._root}/")(scope, receive, send)
                return
            scope["root_path"] = self._root
            if not scope["path"].startswith(f"{self._root}/"):
                scope["path"] = self._root + scope["path"]
        await self._app(scope, receive, send)
