"""What a model stores about its engines, and the keys, which only the environment holds."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Literal

import httpx
import msgspec
from msgspec import Meta, Struct

from motet_models.bundle import Bundle, Draft
from motet_models.manifest import damaged_error
from motet_shared.errors import InputError, ModelError

KEYS_VARIABLE = "MOTET_ENGINE_KEYS"
MAX_CONCURRENCY = 64

_PART, _FORMAT = "engines", 1

ApiName = Literal["libretranslate", "deepl", "openai"]


class Engine(Struct, frozen=True):
    api: ApiName
    url: str
    model: str | None = None
    """Which model an OpenAI-compatible server is asked for."""
    concurrency: Annotated[int, Meta(ge=1, le=MAX_CONCURRENCY)] = 4
    """How many requests one process may have under way."""

    def __post_init__(self) -> None:
        parse_url(self.url)


class _Stored(Struct, frozen=True):
    format: int
    engines: dict[str, Engine]


def load_engines(bundle: Bundle) -> dict[str, Engine]:
    try:
        stored = bundle.load(_PART, _Stored) if _PART in bundle else _Stored(_FORMAT, {})
    except (msgspec.DecodeError, UnicodeError, InputError) as error:
        raise damaged_error(bundle.folder.parent, f"its engines cannot be read ({error})") from None
    if stored.format > _FORMAT:
        raise ModelError(f"the engines of {bundle.card.name} have a newer format: upgrade Motet")
    if missing := [name for name in bundle.card.engines if name not in stored.engines]:
        raise damaged_error(bundle.folder.parent, f"the engine {missing[0]} has no settings")
    return {name: stored.engines[name] for name in bundle.card.engines}


def save_engines(draft: Draft, engines: Mapping[str, Engine]) -> None:
    draft.save(_PART, _Stored(_FORMAT, dict(engines)))


def parse_url(text: str) -> httpx.URL:
    """A URL that is safe to store. No error repeats it, since it may hold a secret."""
    url = httpx.URL()
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(text)
    if url.scheme not in ("http", "https") or not url.raw_host or (url.port or 0) > 65535:
        raise InputError("an engine's URL must be like https://host or http://host:port/path")
    if any(mark in text for mark in "@?#"):
        raise InputError(
            "an engine's URL is stored in the model, so it can have no password, query or "
            f"fragment: take that out, and put the key in {KEYS_VARIABLE}"
        )
    return url


def origin(url: str) -> str:
    parts = parse_url(url)
    return f"{parts.scheme}://{parts.netloc.decode()}"


def key_for(url: str) -> str | None:
    """The operator ties each key to a server, so a model from elsewhere cannot redirect one."""
    keys = {}
    for number, entry in enumerate(os.environ.get(KEYS_VARIABLE, "").replace(",", " ").split(), 1):
        address, _, key = entry.partition("=")
        try:
            server = origin(address)
        except InputError:
            server = ""
        if not (server and key and key.isascii() and key.isprintable()):
            raise InputError(
                f"entry {number} of {KEYS_VARIABLE} cannot be read: write each as "
                "https://host=KEY, with spaces between entries"
            )
        keys[server] = key
    return keys.get(origin(url))
