"""The hidden folder, named after the model, from which an interrupted run resumes.

.zh-en.training/checkpoint.json   the input's fingerprint, the stages done, the draft's manifest
.zh-en.training/kept/<checksum>   a hard link to each file that the manifest lists
.zh-en.training/neural-<hash>     the state of a stage that resumes part-way
.zh-en.training/model/draft/      the draft, which a stage may have left half changed
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
from filelock import FileLock, Timeout

from motet.training.progress import Progress
from motet_models.bundle import Draft
from motet_models.manifest import Manifest
from motet_models.versions.staging import naming_a_full_disk
from motet_shared.errors import InputError, ModelError


@dataclass(frozen=True)
class TrainingStage:
    id: str
    """Names the stage in a checkpoint, so that its label is free to change."""
    label: str
    run: Callable[[], None]
    alongside: tuple["TrainingStage", ...] = ()
    """Stages that run at the same time as this one, and share its checkpoint."""


class _Checkpoint(msgspec.Struct, frozen=True):
    fingerprint: str
    done: dict[str, str]
    """The label of each finished stage, by id."""
    manifest: Manifest


class Checkpoints:
    def __init__(
        self, folder: Path, model: Path, pair: str, fingerprint: str, progress: Progress
    ) -> None:
        self._record, self._kept = folder / "checkpoint.json", folder / "kept"
        self._fingerprint, self._progress = fingerprint, progress
        checkpoint = self._load()
        self._done = checkpoint.done if checkpoint else {}
        manifest = checkpoint.manifest if checkpoint else None
        shutil.rmtree(folder / "model", ignore_errors=True)
        self.draft = Draft(folder / "model" / "draft", pair, model, manifest)
        for file, checksum in self.draft.manifest.checksums.items():
            _link(self._kept / checksum, self.draft.folder / file)
        if self._done:
            progress.note(f"resuming an interrupted run, after: {[*self._done.values()][-1]}")

    @classmethod
    @contextmanager
    def open(cls, model: Path, pair: str, fingerprint: str, progress: Progress) -> Iterator[Self]:
        """Locks the folder. It outlasts an interruption, but not success or bad input."""
        models, is_new = model.parent, not model.parent.exists()
        folder = models / f".{model.name}.training"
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
                with naming_a_full_disk(models, "run the same command to resume"):
                    yield cls(folder, model, pair, fingerprint, progress)
            except (InputError, ModelError):
                shutil.rmtree(folder, ignore_errors=True)
                if is_new and not any(models.iterdir()):
                    models.rmdir()
                raise
            shutil.rmtree(folder, ignore_errors=True)

    def file_for(self, stage: str) -> Path:
        """Where a long stage may keep its own state. No run with other input has the same."""
        return self._record.with_name(f"{stage}-{self._fingerprint[:16]}")

    def run(self, stages: Iterable[TrainingStage]) -> None:
        """Runs the stages that are not yet done, with a checkpoint after each."""
        for first in stages:
            if first.id in self._done:
                continue
            group = first, *first.alongside
            with ThreadPoolExecutor() as pool:
                waits = [first.run, *(pool.submit(each.run).result for each in first.alongside)]
                for stage, wait in zip(group, waits, strict=True):
                    with self._progress.stage(stage.label):
                        wait()
                        if stage is group[-1]:  # until then, the draft may be half changed
                            self._done |= {each.id: each.label for each in group}
                            self._save()

    def _save(self) -> None:
        """Writes a checkpoint. Hard links suffice, since a draft never writes into a file again."""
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

    def _load(self) -> _Checkpoint | None:
        """The checkpoint of an earlier run on the same input, if all its files are there."""
        with suppress(FileNotFoundError, msgspec.DecodeError):
            found = msgspec.json.decode(self._record.read_bytes(), type=_Checkpoint)
            files = (self._kept / checksum for checksum in found.manifest.checksums.values())
            if found.fingerprint == self._fingerprint and all(map(Path.exists, files)):
                return found
        return None


def _link(existing: Path, new: Path) -> None:
    new.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(existing, new)
    except OSError:  # some file systems have no hard links
        shutil.copyfile(existing, new.with_suffix(".partial")).replace(new)
