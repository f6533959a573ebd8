"""A trained model on disk.

    zh-en/manifest.json     the format, the model's card, and a checksum of every file
    zh-en/history.json      what was done with each version, and its scores
    zh-en/<version>/...     the parts: JSON documents, and arrays as memory-mappable .npy

The folder's name, here `zh-en`, is the model's name.
A version's folder never changes, so replacing the manifest switches models in one step.
"""

import copy
import hashlib
import logging
import re
import shutil
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar, get_type_hints

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.lib import format as npy

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.manifest import FORMAT, MANIFEST, Manifest, check_file, read_manifest
from motet_models.versions.credits import write_credits
from motet_models.versions.defaults import default_models
from motet_models.versions.documents import write_document
from motet_models.versions.folder import ModelFolder
from motet_models.versions.staging import staging_folder, sync_file
from motet_shared.cards import ModelCard, ModelId, SystemCard
from motet_shared.errors import ModelError
from motet_shared.files import sha256_of
from motet_shared.strategy import Strategy

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
"""What a model can be called."""

_READING_HEADER = threading.Lock()
"""NumPy parses an array's header with `ast`, which can fail in two threads of Python 3.11."""

Part = TypeVar("Part")

log = logging.getLogger("motet.models")


class Bundle:
    """Reads the parts of one version of a model.

    A part is an array, a vocabulary, a NamedTuple of parts, anything that fits in JSON, or a
    folder of files in a library's own format, which is saved and loaded as a `Path`.
    A NamedTuple's field that has a default may be missing, as it is from an older model.
    """

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.card, self.origin = manifest.card, manifest.origin
        self.protect: Callable[[np.memmap[Any, Any], str], None] | None = None
        """What a server does with each array that is mapped, given its file's checksum."""
        self._checksums = manifest.checksums
        self._trusted: set[str] = set()
        """The files that this process wrote, which need no check."""
        self._prefix = self._fallback = ""
        self._loaded: dict[str, Any] = {}

    @classmethod
    def open(cls, path: Path, version: str | None = None) -> Self:
        """The model in `path`, such as `models/zh-en`: its current version, or a kept one."""
        if version is not None and version not in ModelFolder(path).versions:
            raise ModelError(f"the model in {path} no longer has the version {version[:40]!r}")
        manifest = read_manifest(path / (version or ""))
        card = replace(manifest.card, name=path.absolute().name)
        return cls(path / card.version, replace(manifest, card=card))

    @property
    def manifest(self) -> Manifest:
        card = replace(self.card, is_default=False, versions=())
        return Manifest(FORMAT, card, self.origin, dict(sorted(self._checksums.items())))

    def scoped(self, prefix: str, fallback: str = "") -> Self:
        """A view of the model that looks parts up under a prefix, then another, and then none."""
        scope = copy.copy(self)
        scope._prefix, scope._fallback = prefix, fallback
        return scope

    def __contains__(self, name: str) -> bool:
        """Whether the part exists under this scope's own prefix."""
        return self._has(self._prefix + name)

    def _has(self, name: str) -> bool:
        starts = (f"{name}.", f"{name}/")
        return any(file.startswith(starts) for file in [*self._checksums])

    def load(self, name: str, kind: type[Part]) -> Part:
        """A part, checked and read on first use. Arrays are mapped read-only."""
        scoped = (prefix + name for prefix in (self._prefix, self._fallback) if prefix)
        name = next(filter(self._has, scoped), name)
        if name not in self._loaded:
            self._loaded[name] = self._read(name, kind)
        part: Part = self._loaded[name]
        return part

    def _read(self, name: str, kind: Any) -> Any:
        if checksum := self._checksums.get(f"{name}.npy"):
            path = self._checked(f"{name}.npy")
            with _READING_HEADER:
                array = np.load(path, mmap_mode="r")
            if self.protect:
                self.protect(array, checksum)
            return np.asarray(array)
        if kind is Path:
            for file in self._files_in(name) or [name]:
                self._checked(file)
            return self.folder / name
        if kind is Vocabulary:
            return Vocabulary(self._read(name, list[str]))
        if hasattr(kind, "_fields"):
            fields = {
                field: self._read(f"{name}/{field}", hint)
                for field, hint in get_type_hints(kind).items()
                if field not in kind._field_defaults or self._has(f"{name}/{field}")
            }
            return kind(**fields)
        return msgspec.json.decode(self._checked(f"{name}.json").read_bytes(), type=kind)

    def _files_in(self, folder: str) -> list[str]:
        return [file for file in self._checksums if file.startswith(f"{folder}/")]

    def _checked(self, file: str) -> Path:
        if file in self._trusted:
            return self.folder / file
        return check_file(self.folder, file, self._checksums.get(file))


class Draft(Bundle):
    """A model being trained. Services can run on it, and servers do not see it until `publish`."""

    def __init__(
        self, folder: Path, pair: str, destination: Path, so_far: Manifest | None = None
    ) -> None:
        card = ModelCard(pair, "draft", {}, {}, name=destination.name)
        super().__init__(folder, so_far or Manifest(FORMAT, card))
        self.destination = destination

    @classmethod
    @contextmanager
    def begin(cls, models: Path, pair: str, name: str | None = None) -> Iterator[Self]:
        """A draft of `models/name`, by default `models/pair`. Unpublished, it leaves no file."""
        name = name or pair
        with staging_folder(models, name) as scratch:
            yield cls(scratch / "draft", pair, models / name)

    @classmethod
    @contextmanager
    def revise(cls, models: Path, name: str) -> Iterator[Self]:
        """A draft that starts as a copy of the published model."""
        current = Bundle.open(models / name)
        with cls.begin(models, current.card.pair, name) as draft:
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
                _write_array(path, np.ascontiguousarray(part))
        elif isinstance(part, Path):
            self.discard(self._prefix + name)
            for file in filter(Path.is_file, part.rglob("*")):
                with self._writing(f"{name}/{file.relative_to(part).as_posix()}") as path:
                    shutil.copyfile(file, path)
        elif isinstance(part, Vocabulary):
            self.save(name, part.words)
        elif hasattr(part, "_asdict"):
            for field, value in part._asdict().items():
                self.save(f"{name}/{field}", value)
        else:
            with self._writing(f"{name}.json") as path:
                path.write_bytes(msgspec.json.encode(part, order="deterministic"))

    def discard(self, name: str) -> None:
        """Removes an array, or a part that is a folder of parts."""
        for file in (*self._files_in(name), f"{name}.npy"):
            self._checksums.pop(file, None)
        (self.folder / f"{name}.npy").unlink(missing_ok=True)
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def describe(
        self, systems: Mapping[str, SystemCard], strategies: Mapping[str, Strategy]
    ) -> None:
        self.card = replace(self.card, systems=dict(systems), strategies=dict(strategies))

    def publish(
        self, make_current: bool = True, scores: Mapping[str, float] | None = None, note: str = ""
    ) -> Bundle:
        """Adds this version to its model, and gives it. The other versions stay.

        Without `make_current` it is kept but not served, unless it is the model's first.
        `scores`, such as `{"dev BLEU": 31.2}`, and `note` go into the model's history.
        """
        content = msgspec.json.encode(self.manifest, order="deterministic")
        version = hashlib.sha256(content).hexdigest()[:12]
        manifest = replace(self.manifest, card=replace(self.manifest.card, version=version))
        write_document(self.folder / MANIFEST, manifest)
        write_credits(self.folder, self.origin)
        staged = self.folder.rename(self.folder.with_name(version))
        ModelFolder(self.destination).add(staged, make_current, scores or {}, note)
        return Bundle.open(self.destination, version)

    @contextmanager
    def _writing(self, file: str) -> Iterator[Path]:
        file = self._prefix + file
        path = self.folder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # a reader may have the old file mapped
        yield path
        sync_file(path)
        self._checksums[file] = sha256_of(path)
        self._trusted.add(file)


def open_models(models: Path) -> list[Bundle]:
    """Every model in a folder, in the order of their names. Their cards say what else it holds.

    A manifest that cannot be read gives way to an earlier version's, or its model is left out.
    """
    bundles, failures = [], []
    for path in model_paths(models):
        try:
            bundles.append(Bundle.open(path))
        except ModelError as error:
            earlier = next(earlier_versions(path), None)
            bundles += [earlier] if earlier else []
            notice = fallback_notice(path.name, ModelId.of(earlier.card) if earlier else None)
            failures.append((notice, error))
    if not bundles:
        raise failures[0][1]
    for notice, cause in failures:
        _warn_once(f"{notice}: {cause}")
    for bundle, card in zip(bundles, as_offered(models, [b.card for b in bundles]), strict=True):
        bundle.card = card
    return bundles


def earlier_versions(path: Path) -> Iterator[Bundle]:
    """What may stand in for a model's current version, the latest first."""
    for version in ModelFolder(path).fallbacks():
        try:
            yield Bundle.open(path, version)
        except ModelError:
            continue


def fallback_notice(name: str, earlier: ModelId | None) -> str:
    return f"using the last good version, {earlier}" if earlier else f"leaving out the model {name}"


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)


def as_offered(models: Path, cards: Sequence[ModelCard]) -> list[ModelCard]:
    """The cards, each with its model's versions and whether it is its pair's default."""
    defaults = default_models(models, {card.name: card.pair for card in cards}).values()
    versions = {card.name: tuple(ModelFolder(models / card.name).versions) for card in cards}
    return [
        replace(card, is_default=card.name in defaults, versions=versions[card.name])
        for card in cards
    ]


def model_paths(models: Path) -> list[Path]:
    if (models / MANIFEST).exists():
        raise ModelError(f"{models} is one language pair: give the folder that holds it")
    if not (paths := list(filter(_is_model, sorted(models.glob("*/"))))):
        raise ModelError(f"there is no model in {models}: train one with `motet train`")
    return paths


def _is_model(path: Path) -> bool:
    has_content = (path / MANIFEST).exists() or ModelFolder(path).versions
    return bool(NAME.fullmatch(path.name) and has_content)


def _write_array(path: Path, array: np.ndarray) -> None:
    """The bytes of `np.save`, whose own error does not say why a write failed."""
    with path.open("wb") as file:
        npy.write_array_header_1_0(file, npy.header_data_from_array_1_0(array))
        file.write(array.reshape(-1).view(np.uint8).data)
