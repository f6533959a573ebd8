"""The hidden folder in which a model is made, and from which an interrupted run resumes.

.zh-en.training/checkpoint.json   the input's fingerprint, the stages done, the draft's manifest
.zh-en.training/kept/<checksum>   a hard link to each file that the manifest lists
.zh-en.training/zh-en/draft/      the draft, which a stage may have left half changed
"""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import msgspec
from filelock import FileLock, Timeout

from motet.training.progress import Progress
from motet_models.bundle import Draft
from motet_models.manifest import Manifest
from motet_shared.errors import InputError, ModelError

Stages = Mapping[str, Callable[[], None]]


class _Checkpoint(msgspec.Struct, frozen=True):
    fingerprint: str
    done: tuple[str, ...]
    manifest: Manifest


class Checkpoints:
    def __init__(self, model: Path, pair: str, fingerprint: str, progress: Progress) -> None:
        folder = _folder(model)
        self._record, self._kept = folder / "checkpoint.json", folder / "kept"
        self._fingerprint, self._progress = fingerprint, progress
        checkpoint = self._checkpoint()
        self._done = checkpoint.done if checkpoint else ()
        manifest = checkpoint.manifest if checkpoint else None
        shutil.rmtree(folder / model.name, ignore_errors=True)
        self.draft = Draft(folder / model.name / "draft", pair, model, manifest)
        for file, checksum in self.draft.manifest.checksums.items():
            _link(self._kept / checksum, self.draft.folder / file)
        if self._done:
            progress.note(f"resuming an interrupted run, after: {self._done[-1]}")

    @classmethod
    @contextmanager
    def open(cls, model: Path, pair: str, fingerprint: str, progress: Progress) -> Iterator[Self]:
        """It stays if the run is cut short, and goes once the run ends or proves hopeless."""
        models, folder, is_new = model.parent, _folder(model), not model.parent.exists()
        folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(folder / "lock").acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"another run is training {model.name} into {models}: "
                "let it end, or give another --out"
            ) from None
        with held:
            try:
                yield cls(model, pair, fingerprint, progress)
            except (InputError, ModelError):
                shutil.rmtree(folder, ignore_errors=True)
                if is_new and not any(models.iterdir()):
                    models.rmdir()
                raise
            shutil.rmtree(folder, ignore_errors=True)

    def run(self, stages: Stages) -> None:
        """Runs the stages that are not yet done. They hand on their results in the draft alone."""
        for name, stage in stages.items():
            if name not in self._done:
                with self._progress.stage(name):
                    stage()
                    self._done += (name,)
                    self._keep()

    def _keep(self) -> None:
        """A draft replaces files and never writes into them, so a link keeps their content."""
        manifest = self.draft.manifest
        for file, checksum in manifest.checksums.items():
            if not (self._kept / checksum).exists():
                _link(self.draft.folder / file, self._kept / checksum)
        staged = self._record.with_suffix(".new")
        checkpoint = _Checkpoint(self._fingerprint, self._done, manifest)
        staged.write_bytes(msgspec.json.encode(checkpoint))
        staged.replace(self._record)
        needed = set(manifest.checksums.values())
        for kept in self._kept.glob("*"):
            if kept.name not in needed:
                kept.unlink()

    def _checkpoint(self) -> _Checkpoint | None:
        """That of an earlier run on the same input, if all its files are there."""
        with suppress(FileNotFoundError, msgspec.DecodeError):
            found = msgspec.json.decode(self._record.read_bytes(), type=_Checkpoint)
            files = (self._kept / checksum for checksum in found.manifest.checksums.values())
            if found.fingerprint == self._fingerprint and all(map(Path.exists, files)):
                return found
        return None


def _folder(model: Path) -> Path:
    return model.with_name(f".{model.name}.training")


def _link(existing: Path, new: Path) -> None:
    new.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(existing, new)
    except OSError:  # some file systems have no hard links
        shutil.copyfile(existing, new.with_suffix(".partial")).replace(new)
