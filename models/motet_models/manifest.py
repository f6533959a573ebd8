"""A model's `manifest.json`, in the current format and in those of earlier releases."""

from pathlib import Path
from typing import Any

import msgspec

from motet_shared.cards import ModelCard
from motet_shared.errors import ModelError

FORMAT = 2
MANIFEST = "manifest.json"


class Origin(msgspec.Struct, frozen=True):
    """How a model was made."""

    recipe: dict[str, Any] = {}
    resources: dict[str, str] = {}
    """What it learnt from besides the user's text, each with its licence."""


class Manifest(msgspec.Struct, frozen=True):
    format: int
    card: ModelCard
    origin: Origin = Origin()
    checksums: dict[str, str] = {}


class _Versioned(msgspec.Struct):
    format: int


class _Format1Card(msgspec.Struct):
    systems: list[str]


class _Format1(msgspec.Struct):
    card: _Format1Card


def read_manifest(path: Path) -> Manifest:
    try:
        content = (path / MANIFEST).read_bytes()
        found = msgspec.json.decode(content, type=_Versioned).format
        if found > FORMAT:
            raise ModelError(
                f"the model in {path} has format {found}, and this Motet reads up to {FORMAT}: "
                "upgrade Motet"
            )
        if found == 1:
            return _from_format_1(content)
        return msgspec.json.decode(content, type=Manifest)
    except (FileNotFoundError, NotADirectoryError):
        raise ModelError(
            f"there is no model in {path} (no {MANIFEST}): train one with `motet train`"
        ) from None
    except (OSError, ValueError) as error:
        raise damaged_error(path, f"{MANIFEST} cannot be read ({error})") from None


def _from_format_1(content: bytes) -> Manifest:
    """Format 1 listed systems by name alone. All were statistical, and three read trees."""
    names = msgspec.json.decode(content, type=_Format1).card.systems
    fields = msgspec.json.decode(content)
    fields["card"]["systems"] = {
        name: {"needs_tree": name in ("btg-lar", "btg-unibrack", "treelet")} for name in names
    }
    return msgspec.convert(fields, Manifest)


def damaged_error(path: Path, cause: str) -> ModelError:
    return ModelError(f"the model in {path} is damaged: {cause}. Restore it or train it again")
