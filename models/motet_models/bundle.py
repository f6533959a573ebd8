"""A trained model on disk.

    zh-en/manifest.json     the format, the model's card, and a checksum of every file
    zh-en/<version>/...     the parts: JSON documents, and arrays as memory-mappable .npy

A version's folder never changes, so replacing the manifest switches models in one step.
"""

import copy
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
from msgspec.structs import replace

from motet_models.arrays.vocabulary import Vocabulary
from motet_shared.errors import ModelError
from motet_shared.strategy import ModelCard, Strategy

FORMAT = 1
MANIFEST = "manifest.json"

Part = TypeVar("Part")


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


class Bundle:
    """Reads the parts of one version of a model.

    A part is an array, a vocabulary, a NamedTuple of parts, or anything that fits in JSON.
    """

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.card, self.origin = manifest.card, manifest.origin
        self._checksums = manifest.checksums
        self._trusted: set[str] = set()
        """The files that this process wrote, which need no check."""
        self._prefix = ""
        self._loaded: dict[str, Any] = {}

    @classmethod
    def open(cls, path: Path, version: str | None = None) -> Self:
        """The model in `path`, such as `models/zh-en`: its current version, or a kept one."""
        if version is not None and version not in (kept.name for kept in _versions(path)):
            raise ModelError(f"the model in {path} no longer has the version {version[:40]!r}")
        manifest = _read_manifest(path / (version or ""))
        return cls(path / manifest.card.version, manifest)

    @property
    def manifest(self) -> Manifest:
        return Manifest(FORMAT, self.card, self.origin, dict(sorted(self._checksums.items())))

    def scoped(self, prefix: str) -> Self:
        """The same model, with parts of its own under a prefix. Those it lacks are shared."""
        scope = copy.copy(self)
        scope._prefix = prefix
        return scope

    def __contains__(self, name: str) -> bool:
        """Whether this scope itself has the part."""
        starts = (f"{self._prefix}{name}.", f"{self._prefix}{name}/")
        return any(file.startswith(starts) for file in [*self._checksums])

    def load(self, name: str, kind: type[Part]) -> Part:
        """A part, checked and read on first use. Arrays are mapped read-only."""
        if self._prefix and name in self:
            name = self._prefix + name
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
        if file not in self._trusted and _checksum(path) != self._checksums.get(file):
            raise _damaged(self.folder.parent, f"{path} does not match its checksum")
        return path


class Draft(Bundle):
    """A model being trained. Services can run on it, and nobody else sees it until `publish`."""

    def __init__(
        self, folder: Path, pair: str, destination: Path, so_far: Manifest | None = None
    ) -> None:
        super().__init__(folder, so_far or Manifest(FORMAT, ModelCard(pair, "draft", (), {})))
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

    @classmethod
    @contextmanager
    def revise(cls, models: Path, pair: str) -> Iterator[Self]:
        """A draft that starts as a copy of the published model."""
        current = Bundle.open(models / pair)
        with cls.begin(models, pair) as draft:
            for file in current._checksums:
                with draft._writing(file) as path:
                    shutil.copyfile(current._checked(file), path)
            draft.card = replace(current.card, version=draft.card.version)
            draft.origin = current.origin
            yield draft

    def save(self, name: str, part: object) -> None:
        """Writes a part, or replaces it."""
        self._loaded.pop(self._prefix + name, None)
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

    def discard(self, name: str) -> None:
        """Removes a part that is a folder of parts."""
        for file in [file for file in self._checksums if file.startswith(f"{name}/")]:
            del self._checksums[file]
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def describe(self, systems: Sequence[str], strategies: Mapping[str, Strategy]) -> None:
        self.card = replace(self.card, systems=tuple(systems), strategies=dict(strategies))

    def publish(self) -> Bundle:
        """Makes this the current model. The version it replaces stays, for servers still on it."""
        content = msgspec.json.encode(self.manifest, order="deterministic")
        version = hashlib.sha256(content).hexdigest()[:12]
        manifest = replace(self.manifest, card=replace(self.card, version=version))
        staged = self.folder.parent
        for folder in (self.folder, staged):
            (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
            _sync(folder / MANIFEST)
        self.folder.rename(staged / version)
        if self.destination.exists():
            _switch_version(self.destination, staged, version)
        else:
            staged.rename(self.destination)
        return Bundle.open(self.destination)

    @contextmanager
    def _writing(self, file: str) -> Iterator[Path]:
        file = self._prefix + file
        path = self.folder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # a reader may have the old file mapped
        yield path
        _sync(path)
        self._checksums[file] = _checksum(path)
        self._trusted.add(file)


def open_models(models: Path) -> list[Bundle]:
    """Every language pair in a folder of models."""
    if (models / MANIFEST).exists():
        raise ModelError(f"{models} is one language pair: give the folder that holds it")
    bundles = [Bundle.open(path) for path in sorted(models.glob("[!.]*-*/")) if _is_model(path)]
    if not bundles:
        raise ModelError(f"there is no model in {models}: train one with `motet train`")
    return bundles


def roll_back(path: Path) -> Bundle:
    """Makes the other kept version the current one. Doing it again undoes it."""
    current = _read_manifest(path).card.version
    others = [kept for kept in _versions(path) if kept.name != current]
    if not others:
        raise ModelError(f"the model in {path} has no earlier version to go back to")
    other = max(others, key=lambda kept: kept.stat().st_mtime)
    bundle, staged = Bundle.open(path, other.name), path / f".{MANIFEST}"
    shutil.copyfile(other / MANIFEST, staged)
    _sync(staged)
    staged.replace(path / MANIFEST)
    return bundle


def _is_model(path: Path) -> bool:
    return (path / MANIFEST).exists() or bool(_versions(path))


def _versions(path: Path) -> list[Path]:
    return list(path.glob("[0-9a-f]" * 12 + "/"))


def _switch_version(destination: Path, staged: Path, version: str) -> None:
    try:
        current = _read_manifest(destination).card.version
    except ModelError:
        current = version  # with no way to tell which is in use, keep them all
    replaced = _versions(destination) if current == version else [destination / current]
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
