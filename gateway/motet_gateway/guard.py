"""Who may call: clients by their API key, and the operator by the admin key."""

from hmac import compare_digest

from starlette.requests import Request

from motet_gateway.keys import PREFIX, Key, Keys, digest
from motet_gateway.limits import RateLimits
from motet_gateway.refusals import RefusalError
from motet_gateway.store import Store
from motet_shared.errors import UnavailableError

REFRESH_SECONDS = 1.0

_CHALLENGE = {"WWW-Authenticate": "Bearer"}


class Guard:
    """It keeps a copy of the keys, so a known key does not wait for the store, or need it."""

    def __init__(self, store: Store, required: bool, admin_key: str | None) -> None:
        self.required = required
        self._admin_digest = digest(admin_key.strip()) if admin_key and admin_key.strip() else None
        self._keys = Keys(store)
        self._known: dict[str, Key] = {}
        self._limits = RateLimits(store)

    async def admit(self, request: Request, api_key: str | None = None) -> str | None:
        """The name of the caller's key, if it has one. `api_key` is the field in the body."""
        secret = api_key or _in_header(request) or _in_query(request)
        key = await self._find(secret) if secret else None
        if key:
            if key.per_minute:
                await self._limits.spend(f"{key.name}/{key.created}", key.per_minute)
            return key.name
        if not self.required:
            return None  # some clients always send a key
        if secret:
            raise RefusalError(403, "the API key is unknown or revoked: ask the operator for one")
        raise RefusalError(
            401, "this server needs an API key: send `api_key` or a Bearer header", _CHALLENGE
        )

    async def admit_admin(self, request: Request) -> None:
        if not self._admin_digest:
            raise RefusalError(403, "admin routes are closed: start Motet with MOTET_ADMIN_KEY set")
        if not compare_digest(digest(_in_header(request)), self._admin_digest):
            raise RefusalError(
                401,
                "the admin key is missing or wrong: send `Authorization: Bearer $MOTET_ADMIN_KEY`",
                _CHALLENGE,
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
        # It may be newer than the copy. If the store cannot say, that is 503: neither yes nor no.
        return await self._keys.find(secret) if self.required else None


def _in_header(request: Request) -> str:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    return secret.strip() if scheme.lower() in ("bearer", "deepl-auth-key") else ""


def _in_query(request: Request) -> str | None:
    if not request.scope["query_string"]:
        return None
    return request.query_params.get("api_key") or request.query_params.get("auth_key")
