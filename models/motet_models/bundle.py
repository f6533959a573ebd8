"""A trained model on disk.

    zh-en/manifest.json     the format, the model's card, and a checksum of every file
    zh-en/<version>/...     the parts: JSON documents, and arrays as memory-mappable .npy

A version's folder never changes, so replacing the manifest switches models in one step.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar, get_type_hints

import msgspec
import numpy as np

from motet_models.arrays.vocabulary import Vocabulary
from motet_shared.errors import ModelError
from motet_shared.strategy import ModelCard, Strategy

FORMAT = 1
MANIFEST = "manifest.json"

Part = TypeVar("Part")


class Manifest(msgspec.Struct, frozen=True):
    format: int
    card: ModelCard
    checksums: dict[str, str]


class Bundle:
    """Reads the parts of one version of a model.

    A part is an array, a vocabulary, a NamedTuple of parts, or anything that fits in JSON.
    """

    def __init__(self, folder: Path, card: ModelCard, checksums: dict[str, str]) -> None:
        self.folder = folder
        self.card = card
        self._checksums = checksums
        self._loaded: dict[str, Any] = {}

    @classmethod
    def open(cls, path: Path) -> Self:
        """The current version of the model in `path`, such as `models/zh-en`."""
        manifest = _read_manifest(path)
        return cls(path / manifest.card.version, manifest.card, manifest.checksums)

    def __contains__(self, name: str) -> bool:
        return any(file.startswith((f"{name}.", f"{name}/")) for file in self._checksums)

    def load(self, name: str, kind: type[Part]) -> Part:
        """A part, checked and read on first use. Arrays are mapped read-only."""
        if name not in self._loaded:
            self._loaded[name] = self._read(name, kind)
        part: Part = self._loaded[name]
        return part

    def _read(self, name: str, kind: Any) -> Any:
        if f"{name}.npy" in self._checksums:
            return np.asarray(np.load(self._checked(f"{name}.npy"), mmap_mode="r"))
        if kind is Vocabulary:
            return Vocabulary(self._read(name, list[str]))
        if hasattr(kind, "_fields"):
            fields = get_type_hints(kind).items()
            return kind(*(self._read(f"{name}/{field}", hint) for field, hint in fields))
        return msgspec.json.decode(self._checked(f"{name}.json").read_bytes(), type=kind)

    def _checked(self, file: str) -> Path:
        path = self.folder / file
        if not path.is_file():
            raise _damaged(self.folder.parent, f"{path} is missing")
        if _checksum(path) != self._checksums.get(file):
            raise _damaged(self.folder.parent, f"{path} does not match its checksum")
        return path


class Draft(Bundle):
    """A model being trained. Services can run on it, and nobody else sees it until `publish`."""

    def __init__(self, folder: Path, pair: str, destination: Path) -> None:
        super().__init__(folder, ModelCard(pair, "draft", (), {}), {})
        self.destination = destination

    @classmethod
    @contextmanager
    def begin(cls, models: Path, pair: str) -> Iterator[Self]:
        """A draft of `models/pair`. Unless it is published, it leaves no file behind."""
        is_new = not models.exists()
        models.mkdir(parents=True, exist_ok=True)
        try:
            with tempfile.TemporaryDirectory(prefix=f".{pair}.", dir=models) as scratch:
                yield cls(Path(scratch, pair, "draft"), pair, models / pair)
        finally:
            if is_new and not any(models.iterdir()):
                models.rmdir()

    def save(self, name: str, part: object) -> None:
        """Writes a part, or replaces it."""
        self._loaded.pop(name, None)
        if isinstance(part, np.ndarray):
            with self._writing(f"{name}.npy") as path:
                np.save(path, np.ascontiguousarray(part), allow_pickle=False)
        elif isinstance(part, Vocabulary):
            self.save(name, part.words)
        elif hasattr(part, "_asdict"):
            for field, value in part._asdict().items():
                self.save(f"{name}/{field}", value)
        else:
            with self._writing(f"{name}.json") as path:
                path.write_bytes(msgspec.json.encode(part, order="deterministic"))

    def describe(self, systems: Sequence[str], strategies: Mapping[str, Strategy]) -> None:
        self.card = ModelCard(self.card.pair, self.card.version, tuple(systems), dict(strategies))

    def publish(self) -> Bundle:
        """Makes this the current model. The version it replaces stays, for servers still on it."""
        content = msgspec.json.encode([self.card, self._checksums], order="deterministic")
        version = hashlib.sha256(content).hexdigest()[:12]
        card = msgspec.structs.replace(self.card, version=version)
        staged = self.folder.parent
        manifest = Manifest(FORMAT, card, dict(sorted(self._checksums.items())))
        (staged / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        _sync(staged / MANIFEST)
        self.folder.rename(staged / version)
        if self.destination.exists():
            _switch_version(self.destination, staged, version)
        else:
            staged.rename(self.destination)
        return Bundle.open(self.destination)

    @contextmanager
    def _writing(self, file: str) -> Iterator[Path]:
        path = self.folder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # a reader may have the old file mapped
        yield path
        _sync(path)
        self._checksums[file] = _checksum(path)


def open_models(models: Path) -> list[Bundle]:
    """Every language pair in a folder of models."""
    if (models / MANIFEST).exists():
        raise ModelError(f"{models} is one language pair: give the folder that holds it")
    bundles = [Bundle.open(path) for path in sorted(models.glob("[!.]*-*/")) if _is_model(path)]
    if not bundles:
        raise ModelError(f"there is no model in {models}: train one with `motet train`")
    return bundles


def _is_model(path: Path) -> bool:
    return (path / MANIFEST).exists() or bool(_versions(path))


def _versions(path: Path) -> list[Path]:
    return list(path.glob("[0-9a-f]" * 12 + "/"))


def _switch_version(destination: Path, staged: Path, version: str) -> None:
    try:
        replaced = [destination / _read_manifest(destination).card.version]
    except ModelError:
        replaced = _versions(destination)  # with no way to tell which is in use, keep them all
    if (destination / version).exists():
        (destination / version).rename(staged / "same")  # it may be the damaged copy
    (staged / version).rename(destination / version)
    (staged / MANIFEST).replace(destination / MANIFEST)
    for older in set(_versions(destination)) - {destination / version, *replaced}:
        shutil.rmtree(older)


class _Versioned(msgspec.Struct):
    format: int


def _read_manifest(path: Path) -> Manifest:
    try:
        content = (path / MANIFEST).read_bytes()
        found = msgspec.json.decode(content, type=_Versioned).format
        if found > FORMAT:
            raise ModelError(
                f"the model in {path} has format {found}, and this Motet reads up to {FORMAT}: "
                "upgrade Motet"
            )
        return msgspec.json.decode(content, type=Manifest)
    except (FileNotFoundError, NotADirectoryError):
        raise ModelError(
            f"there is no model in {path} (no {MANIFEST}): train one with `motet train`"
        ) from None
    except (OSError, ValueError) as error:
        raise _damaged(path, f"{MANIFEST} cannot be read ({error})") from None


def _damaged(path: Path, cause: str) -> ModelError:
    return ModelError(f"the model in {path} is damaged: {cause}. Restore it or train it again")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
