"""A model's `manifest.json`, in the current format and in those of earlier releases."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from motet_shared.cards import ModelCard
from motet_shared.errors import InputError, ModelError
from motet_shared.files import format_number, sha256_of
from motet_shared.languages import parse_pair

FORMAT = 3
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


def read_manifest(path: Path) -> Manifest:
    try:
        return parse_manifest((path / MANIFEST).read_bytes(), f"the model in {path}")
    except (FileNotFoundError, NotADirectoryError):
        raise ModelError(
            f"there is no model in {path} (no {MANIFEST}): train one with `motet train`"
        ) from None
    except (OSError, ValueError) as error:
        raise damaged_error(path, f"{MANIFEST} cannot be read ({error})") from None


def parse_manifest(content: bytes, subject: str) -> Manifest:
    """It raises ModelError for a newer format, and ValueError for anything but a manifest."""
    try:
        if (found := format_number(content)) > FORMAT:
            raise ModelError(
                f"{subject} has format {found}, and this Motet reads up to {FORMAT}: upgrade Motet"
            )
        fields = msgspec.json.decode(content)
        manifest = msgspec.convert(_from_format_1(fields) if found == 1 else fields, Manifest)
        # Earlier releases kept a code such as `deu` as it was typed.
        pair = "-".join(parse_pair(manifest.card.pair))
    except (LookupError, TypeError, RecursionError, InputError) as error:
        raise ValueError(error) from None
    return replace(manifest, card=replace(manifest.card, pair=pair))


def _from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Format 1 listed systems by name alone. All were statistical, and three read trees."""
    card, parsing = fields["card"], ("btg-lar", "btg-unibrack", "treelet")
    systems = {name: {"needs_tree": name in parsing} for name in card["systems"]}
    return fields | {"card": card | {"systems": systems}}


def check_file(version: Path, file: str, checksum: str | None) -> Path:
    """The path of a file in a version's folder, if the file is whole."""
    path = version / file
    if not path.is_file():
        raise damaged_error(version.parent, f"{path} is missing")
    if sha256_of(path) != checksum:
        raise damaged_error(version.parent, f"{path} does not match its checksum")
    return path


def damaged_error(path: Path, cause: str) -> ModelError:
    return ModelError(f"the model in {path} is damaged: {cause}. Restore it or train it again")
