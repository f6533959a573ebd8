"""Checks clients' API keys and rate limits, and the operator's admin key."""

import time
from contextlib import suppress
from functools import lru_cache, partial
from hmac import compare_digest
from ipaddress import ip_address
from math import ceil
from typing import Annotated, NamedTuple

from fastapi import Request, Security
from fastapi.security import HTTPBearer
from msgspec.structs import replace

from motet_gateway.api.origins import data_owner
from motet_gateway.api.parameters import ApiRequest, Parameters
from motet_gateway.errors import HttpError
from motet_gateway.store import Store
from motet_gateway.store.keys import REFUSED, Key, Keys, looks_issued
from motet_gateway.store.owners import KEYLESS, UNCHECKED, Owner, digest
from motet_gateway.translation.routing import KEY_MODELS
from motet_shared.errors import UnavailableError
from motet_shared.serving import metrics
from motet_shared.serving.batching import Batcher
from motet_shared.serving.web import is_proxied

REFRESH_SECONDS = 1.0

_WINDOW_SECONDS = 60
_KEY_FIELDS = ("api_key", "auth_key")
_KEY_SCHEMES = ("bearer", "deepl-auth-key")
_REMOTE_KEYLESS = replace(KEYLESS, read_only="remote")
_API_KEY = HTTPBearer(scheme_name="API key", description="If one is required.", auto_error=False)
_ADMIN_KEY = HTTPBearer(scheme_name="Admin key", auto_error=False)


class _Usage(NamedTuple):
    total: int = 0
    ends: float = 0.0


class RateLimiter:
    """Requests a minute for each key, counted in the store so that gateways share one limit.

    A key's minute starts with its first request. Without the store, a gateway counts alone.
    """

    def __init__(self, store: Store) -> None:
        self.store_is_up = True
        self._store = store
        self._usage: dict[str, _Usage] = {}
        self._batcher = Batcher(slots=4, smallest=1024, largest=1024)

    async def hit(self, name: str, per_minute: int) -> None:
        """Counts a request, and refuses it if it is over the limit."""
        usage = self._count_here(name)
        # This gateway's count is a lower bound, so a flood of refusals never reaches the store.
        if usage.total <= per_minute and self.store_is_up:
            with suppress(UnavailableError):
                [usage] = await self._batcher.submit(name, partial(self._count, name), [None])
                self._usage[name] = usage
        if usage.total > per_minute:
            seconds = max(ceil(usage.ends - time.monotonic()), 1)
            raise HttpError(
                429,
                f"this key may make {per_minute:,} requests a minute: try again in {seconds} s",
                {"Retry-After": str(seconds)},
            )

    def _count_here(self, name: str) -> _Usage:
        total, ends = self._usage.get(name, _Usage())
        if ends <= (now := time.monotonic()):
            total, ends = 0, now + _WINDOW_SECONDS
        self._usage[name] = _Usage(total + 1, ends)
        return self._usage[name]

    async def _count(self, name: str, requests: list[None]) -> list[_Usage]:
        total, seconds_left = await self._store.count(name, len(requests), _WINDOW_SECONDS)
        ends = time.monotonic() + seconds_left
        return [_Usage(total - later, ends) for later in reversed(range(len(requests)))]


class Authenticator:
    """Checks keys against a local copy, so a known key works even while the store is down."""

    def __init__(self, store: Store, required: bool, admin_key: str | None) -> None:
        self.required = required
        self._admin_digest = digest(admin_key.strip()) if admin_key and admin_key.strip() else None
        self._keys = Keys(store)
        self._known: dict[str, Key] | None = None
        self._limiter = RateLimiter(store)

    async def check_key(self, secret: str | None) -> Owner:
        """Raises if the key is revoked, is required and invalid, or is over its rate limit."""
        key = await self._find(secret) if secret and looks_issued(secret) else None
        KEY_MODELS.set(key.models if key else ())
        metrics.count_request_by(key.name if key else metrics.NO_KEY)
        if key and key.per_minute:
            await self._limiter.hit(f"{key.name}/{key.created}", key.per_minute)
        if not secret:
            if self.required:
                raise HttpError(
                    403, "this server needs an API key: send `api_key` or a Bearer header"
                )
            return KEYLESS
        if key:
            return key.owner or await self._link(secret)
        if self.required:
            raise HttpError(403, REFUSED)
        if looks_issued(secret):
            return replace(Owner.of(secret), read_only="unchecked")
        return Owner.invented(secret)  # it passes, as some clients always send a key

    def check_admin_key(self, secret: str | None) -> None:
        KEY_MODELS.set(())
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
        """None if keys are optional, and this gateway has never reached the store."""
        if self._known and (key := self._known.get(digest(secret))):
            return key
        if self._limiter.store_is_up:  # or each unknown key would wait for a hung store
            with suppress(UnavailableError):
                if key := await self._keys.find(secret):  # it may be newer than the copy
                    return key
                raise HttpError(403, REFUSED)
        if self.required or self._known is not None:
            raise UnavailableError(UNCHECKED)
        return None

    async def _link(self, secret: str) -> Owner:
        if self._limiter.store_is_up:
            with suppress(UnavailableError):
                await self._keys.link(secret)
        return Owner.of(secret)


def sent_key(request: Request, parameters: Parameters) -> str | None:
    """The API key in the Authorization header, or else in a field."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    in_header = scheme.lower() in _KEY_SCHEMES
    sent = [token.strip()] if in_header else map(parameters.fields.get, _KEY_FIELDS)
    return next((key for key in sent if key and isinstance(key, str)), None)


async def authenticate(request: Request, parameters: Parameters) -> Owner:
    """Checks the API key, and returns whose stored data the request may use."""
    key = sent_key(request, parameters)
    owner: Owner = await request.app.state.authenticator.check_key(key)
    if (foreign := data_owner(request.scope, key)) and foreign != key:
        return Owner.invented(foreign)
    return owner if key or _is_local(request) else _REMOTE_KEYLESS


def _is_local(request: Request) -> bool:
    return _is_loopback(request.client.host if request.client else "") and not is_proxied(request)


@lru_cache(maxsize=1024)
def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:  # a caller in this process has no address
        return True


async def require_api_key(
    request: ApiRequest, _scheme: Annotated[object, Security(_API_KEY)]
) -> Owner:
    return await authenticate(request, await request.parameters())


async def require_writer(owner: Annotated[Owner, Security(require_api_key)]) -> Owner:
    owner.check_writable()
    return owner


async def require_admin_key(
    request: Request, _scheme: Annotated[object, Security(_ADMIN_KEY)]
) -> None:
    # Starlette reads a header as Latin-1, while shells and the console send UTF-8.
    header = request.headers.get("authorization", "")
    with suppress(UnicodeDecodeError):
        header = header.encode("latin-1").decode()
    scheme, _, secret = header.partition(" ")
    is_bearer = scheme.lower() == "bearer"
    request.app.state.authenticator.check_admin_key(secret.strip() if is_bearer else None)


CallerKey = Annotated[Owner, Security(require_api_key)]
"""An endpoint's parameter that checks the API key, and gives the owner of the caller's data."""
WriterKey = Annotated[Owner, Security(require_writer)]
"""The same, for an endpoint that changes that data."""
