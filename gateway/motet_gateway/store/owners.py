"""Whose stored data a request may use."""

import hashlib
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from motet_gateway.errors import HttpError
from motet_shared.errors import UnavailableError

UNCHECKED = "the store is down, so the key cannot be checked: try again"
UNISSUED = "unissued:"
"""Starts `Owner.files` of callers with an invented key, or with none."""

_USAGE_DIGITS = 4


class Owner(Struct, frozen=True, omit_defaults=True):
    """The hashes under which each kind of data is stored.

    They come from a key's first secret, and its later secrets inherit them.
    """

    id: str
    """Also names its memories."""
    glossaries: str
    deepl_glossaries: str
    files: str
    usage: str
    read_only: Literal["remote", "unchecked"] | None = None
    """Why this caller may not change the data."""

    @classmethod
    def of(cls, secret: str) -> Self:
        kinds = "memories", "glossaries", "deepl", "files owner", "usage"
        return cls(*(digest(f"{kind} {secret}") for kind in kinds))  # type: ignore[arg-type]

    @classmethod
    def invented(cls, secret: str) -> Self:
        """For a key that the operator did not issue. All such share a bounded set of counters."""
        owner = cls.of(secret)
        return replace(owner, files=UNISSUED + owner.files, usage=owner.usage[:_USAGE_DIGITS])

    def check_writable(self) -> None:
        if self.read_only == "remote":
            raise HttpError(
                403,
                "without a key, stored data can be changed only from the server's own machine: "
                "send an API key, which can be any long secret of your own",
            )
        if self.read_only == "unchecked":
            raise UnavailableError(UNCHECKED)


def digest(secret: str) -> str:
    """A key's hash. A key has 192 random bits, so a slow or salted one would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


KEYLESS = replace(Owner.of(""), files=Owner.invented("").files)
"""Callers that send no key."""
