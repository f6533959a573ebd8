"""Authenticates clients by their API key, and the operator by the admin key."""

from contextlib import suppress
from hmac import compare_digest
from typing import Annotated

from fastapi import Request, Security
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from motet_gateway.api.parameters import ApiRequest, Parameters
from motet_gateway.api.rate_limits import RateLimiter
from motet_gateway.errors import HttpError
from motet_gateway.store import Store
from motet_gateway.store.keys import PREFIX, Key, Keys, digest
from motet_shared.errors import UnavailableError

REFRESH_SECONDS = 1.0

_KEY_FIELDS = ("api_key", "auth_key")
_KEY_SCHEMES = ("bearer", "deepl-auth-key")
_API_KEY = HTTPBearer(scheme_name="API key", description="If one is required.", auto_error=False)
_ADMIN_KEY = HTTPBearer(scheme_name="Admin key", auto_error=False)


class Authenticator:
    """Checks keys against a local copy, so a known key works even while the store is down."""

    def __init__(self, store: Store, required: bool, admin_key: str | None) -> None:
        self.required = required
        self._admin_digest = digest(admin_key.strip()) if admin_key and admin_key.strip() else None
        self._keys = Keys(store)
        self._known: dict[str, Key] = {}
        self._limiter = RateLimiter(store)

    async def check_key(self, secret: str | None) -> None:
        """Raises if the key is required and invalid, or is over its rate limit."""
        key = await self._find(secret) if secret else None
        if key and key.per_minute:
            await self._limiter.hit(f"{key.name}/{key.created}", key.per_minute)
        if key or not self.required:  # an unknown key may pass, as some clients always send one
            return
        if secret:
            raise HttpError(403, "the API key is unknown or revoked: ask the operator for one")
        raise HttpError(403, "this server needs an API key: send `api_key` or a Bearer header")

    def check_admin_key(self, secret: str | None) -> None:
        if not self._admin_digest:
            raise HttpError(403, "admin routes are closed: start Motet with MOTET_ADMIN_KEY set")
        if not (secret and compare_digest(digest(secret), self._admin_digest)):
            raise HttpError(
                401,
                "the admin key is missing or wrong: send `Authorization: Bearer $MOTET_ADMIN_KEY`, "
                "or enter it on the page at /experiments/ui/",
                {"WWW-Authenticate": "Bearer"},
            )

    async def refresh(self) -> None:
        try:
            self._known = await self._keys.by_digest()
        except UnavailableError:
            self._limiter.store_is_up = False
            raise
        self._limiter.store_is_up = True

    async def _find(self, secret: str) -> Key | None:
        if not secret.startswith(PREFIX):
            return None
        if key := self._known.get(digest(secret)):
            return key
        if self._limiter.store_is_up:  # or each unknown key would wait for a hung store
            with suppress(UnavailableError):
                return await self._keys.find(secret)  # it may be newer than the copy
        if self.required:
            raise UnavailableError("the store is down, so the key cannot be checked: try again")
        return None


async def authenticate(request: Request, parameters: Parameters) -> str | None:
    """Checks and returns the API key, from the Authorization header or else from a field."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    in_header = scheme.lower() in _KEY_SCHEMES
    sent = [token.strip()] if in_header else map(parameters.fields.get, _KEY_FIELDS)
    key = next((key for key in sent if key and isinstance(key, str)), None)
    await request.app.state.authenticator.check_key(key)
    return key


async def require_api_key(
    request: ApiRequest, _scheme: Annotated[object, Security(_API_KEY)]
) -> str | None:
    return await authenticate(request, await request.parameters())


async def require_admin_key(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Security(_ADMIN_KEY)]
) -> None:
    request.app.state.authenticator.check_admin_key(bearer.credentials if bearer else None)


CallerKey = Annotated[str | None, Security(require_api_key)]
"""An endpoint's parameter for the checked API key, which owns the caller's glossaries."""
