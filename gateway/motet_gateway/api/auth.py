"""Who may call: clients by their API key, and the operator by the admin key."""

from contextlib import suppress
from hmac import compare_digest

from starlette.requests import Request

from motet_gateway.api.rate_limits import RateLimits
from motet_gateway.errors import HttpError
from motet_gateway.store import Store
from motet_gateway.store.keys import PREFIX, Key, Keys, digest
from motet_shared.errors import UnavailableError

REFRESH_SECONDS = 1.0


class Authenticator:
    """It keeps a copy of the keys, so a known key does not wait for the store, or need it."""

    def __init__(self, store: Store, required: bool, admin_key: str | None) -> None:
        self.required = required
        self._admin_digest = digest(admin_key.strip()) if admin_key and admin_key.strip() else None
        self._keys = Keys(store)
        self._known: dict[str, Key] = {}
        self._limits = RateLimits(store)

    async def admit(self, secret: str | None) -> None:
        """Raises to turn the caller away."""
        key = await self._find(secret) if secret else None
        if key and key.per_minute:
            await self._limits.spend(f"{key.name}/{key.created}", key.per_minute)
        if key or not self.required:  # an unknown key may pass, as some clients always send one
            return
        if secret:
            raise HttpError(403, "the API key is unknown or revoked: ask the operator for one")
        raise HttpError(403, "this server needs an API key: send `api_key` or a Bearer header")

    async def admit_admin(self, request: Request) -> None:
        if not self._admin_digest:
            raise HttpError(403, "admin routes are closed: start Motet with MOTET_ADMIN_KEY set")
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if not (scheme.lower() == "bearer" and compare_digest(digest(secret), self._admin_digest)):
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
            self._limits.store_is_up = False
            raise
        self._limits.store_is_up = True

    async def _find(self, secret: str) -> Key | None:
        if not secret.startswith(PREFIX):
            return None
        if key := self._known.get(digest(secret)):
            return key
        if self._limits.store_is_up:  # or each unknown key would wait for a hung store
            with suppress(UnavailableError):
                return await self._keys.find(secret)  # it may be newer than the copy
        if self.required:
            raise UnavailableError("the store is down, so the key cannot be checked: try again")
        return None
