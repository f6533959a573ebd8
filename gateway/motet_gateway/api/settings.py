"""A gateway's settings."""

import os

from pydantic import BaseModel, Field, SecretStr


def _admin_key() -> SecretStr:
    return SecretStr(os.environ.get("MOTET_ADMIN_KEY", ""))  # never a flag, which `ps` would show


class GatewaySettings(BaseModel, frozen=True, extra="forbid"):
    cache_url: str | None = Field(default=None, repr=False)
    cache_seconds: int = Field(default=0, ge=0)
    store: str | None = Field(default=None, repr=False)
    """A Redis URL or a SQLite file. By default, a file in the user's data folder."""
    admin_key: SecretStr = Field(default_factory=_admin_key)
    require_keys: bool = False
    keep_corrections: bool = False
