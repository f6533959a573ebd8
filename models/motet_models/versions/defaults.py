"""`defaults.json`, which says which model serves a pair when a request names none."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from msgspec import Struct

from motet_models.manifest import MANIFEST, read_manifest
from motet_models.versions.documents import read_document, write_document
from motet_shared.errors import ModelError

FORMAT = 1
DEFAULTS = "defaults.json"


class _Defaults(Struct, frozen=True):
    format: int
    models: dict[str, str]
    """The name of each pair's default model."""


def default_models(models: Path, pairs: Mapping[str, str] | None = None) -> dict[str, str]:
    """Each pair's default: the recorded one, else the one named after the pair, else the first.

    `pairs` gives each model's pair, by name, where the caller has read the manifests already.
    """
    pairs = model_pairs(models) if pairs is None else pairs
    recorded, defaults = _recorded(models), dict[str, str]()
    for name, pair in sorted(pairs.items(), key=lambda each: (each[0] != each[1], each[0])):
        if pair not in defaults or recorded.get(pair) == name:
            defaults[pair] = name
    return defaults


def set_default(models: Path, pair: str, name: str) -> None:
    """Writes nothing where the model named after its pair is the default already."""
    if _recorded(models).get(pair, pair) != name:
        with FileLock(models / f".{DEFAULTS}.lock"):
            write_document(models / DEFAULTS, _Defaults(FORMAT, _recorded(models) | {pair: name}))


def model_pairs(models: Path) -> dict[str, str]:
    """The pair of each model whose manifest can be read, by name."""
    pairs = {}
    for path in models.glob(f"[!.]*/{MANIFEST}"):
        with suppress(ModelError):
            pairs[path.parent.name] = read_manifest(path.parent).card.pair
    return pairs


def _recorded(models: Path) -> dict[str, str]:
    found = read_document(models / DEFAULTS, _Defaults, FORMAT)
    return found.models if found else {}
