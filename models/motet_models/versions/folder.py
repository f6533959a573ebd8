"""Adds, promotes, rolls back and deletes the versions in a model's folder."""

import logging
import math
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from motet_models.manifest import MANIFEST, check_file, read_manifest
from motet_models.versions.defaults import default_models, set_default
from motet_models.versions.documents import read_document, replace_file, write_document
from motet_models.versions.history import FORMAT, HISTORY, Action, History
from motet_shared.errors import InputError, ModelError
from motet_shared.files import sha256_of

log = logging.getLogger("motet.models")


class ModelFolder:
    """One model, such as `models/zh-en`. Only `delete` and `remove` ever remove a version."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.absolute().name

    @property
    def current(self) -> str:
        return read_manifest(self.path).card.version

    @property
    def versions(self) -> list[str]:
        return sorted(each.name for each in self.path.glob("[0-9a-f]" * 12 + "/"))

    def find(self, version: str) -> str:
        """The version that starts with this text."""
        matches = [each for each in self.versions if version and each.startswith(version)]
        if len(matches) != 1:
            cause = "several versions that start with" if matches else "no version"
            raise InputError(f"{self.name} has {cause} {version[:40]!r}: see `motet models list`")
        return matches[0]

    def history(self) -> History:
        """It includes what was copied in by hand, or written before histories were kept."""
        stored = read_document(self.path / HISTORY, History, FORMAT)
        history, current = stored or History(), self._current_if_readable()
        last_actions = {event.version: event.action for event in history.events}
        unrecorded = {
            version: (self.path / version).stat().st_mtime
            for version in self.versions
            if last_actions.get(version, "deleted") == "deleted" and version != current
        }
        for version in sorted(unrecorded, key=unrecorded.__getitem__):
            # A folder with no history holds only versions that were once current.
            history.record("kept" if stored else "published", version, "", unrecorded[version])
        if current and history.lineage[-1:] != [current]:
            history.record("published", current, "", (self.path / MANIFEST).stat().st_mtime)
        return history

    def fallbacks(self) -> list[str]:
        """The versions that may stand in for a damaged current one, the latest first.

        These were served before, or are unknown to a history that was copied over the model's own.
        """
        versions, history = self.versions, History()
        with suppress(ModelError):
            history = read_document(self.path / HISTORY, History, FORMAT) or history
        unknown = set(versions) - {event.version for event in history.events}
        by_age = sorted(unknown, key=lambda version: (self.path / version).stat().st_mtime)
        others = set(versions) - {self._current_if_readable()} if len(versions) > 1 else set()
        latest_first = dict.fromkeys(reversed([*by_age, *history.lineage]))
        return [version for version in latest_first if version in others]

    def add(
        self, staged: Path, make_current: bool, scores: Mapping[str, float], note: str = ""
    ) -> None:
        """Moves a version in. A model's first version is always made current.

        `staged` is named after the version, and is alone in a folder on the same file system.
        """
        version, models = staged.name, self.path.parent
        pair = read_manifest(staged).card.pair
        try:
            set_default(models, pair, default_models(models).get(pair, self.name))
        except ModelError as error:  # no reason to lose a trained model
            log.warning("%s", error)
        if not self.path.exists():
            first = ModelFolder(staged.parent)
            with first._changing() as history:
                history.events.clear()
                first._switch(history, "published", version, note)
                _score(history, version, scores)
            staged.parent.rename(self.path)
            return
        self._set_unreadable_history_aside()
        with self._changing() as history:
            self._share_files(staged)
            if (self.path / version).exists():  # it may be a damaged copy
                (self.path / version).rename(staged.with_name("same"))
            staged.rename(self.path / version)
            if make_current or self._current_if_readable() in (None, version):
                self._switch(history, "published", version, note)
            else:
                history.record("kept", version, note)
            _score(history, version, scores)

    def record_scores(self, version: str, scores: Mapping[str, float]) -> None:
        with self._changing() as history:
            _score(history, self.find(version), scores)

    def promote(self, version: str, note: str = "") -> str:
        """Makes a version the current one, and gives its full name."""
        with self._changing() as history:
            version = self.find(version)
            if version != self._current_if_readable():
                self._check_and_switch(history, "promoted", version, note)
        return version

    def roll_back(self, note: str = "", undoes_itself: bool = False) -> str:
        """Goes back to the version that the current one replaced, and gives it.

        A second call goes further back or, with `undoes_itself`, returns to where it started.
        """
        with self._changing() as history:
            others = set(self.versions) - {self._current_if_readable()}
            switches = history.switches
            was_rolled_back = len(switches) > 1 and switches[-1].action == "rolled back to"
            if undoes_itself and was_rolled_back and switches[-2].version in others:
                return self._check_and_switch(history, "promoted", switches[-2].version, note)
            if earlier := [version for version in history.lineage if version in others]:
                return self._check_and_switch(history, "rolled back to", earlier[-1], note)
        remedy = ": `motet models promote` serves any version that it has" if others else ""
        raise ModelError(f"the model in {self.path} has no earlier version to go back to{remedy}")

    def check_deletable(self, version: str) -> None:
        if version == self.current:
            raise InputError(
                f"{self.name}@{version} is the version in use: first promote another, or roll back"
            )

    def delete(self, version: str) -> None:
        with self._changing() as history:
            self.check_deletable(version := self.find(version))
            _remove(self.path / version)
            history.record("deleted", version)

    def remove(self) -> None:
        """Deletes the model with all its versions."""
        _remove(self.path)

    def _current_if_readable(self) -> str | None:
        with suppress(ModelError):
            return self.current
        return None

    @contextmanager
    def _changing(self) -> Iterator[History]:
        if not self.path.is_dir():
            raise ModelError(f"there is no model in {self.path}: train one with `motet train`")
        with FileLock(self.path / ".lock"):
            history = self.history()
            yield history
            write_document(self.path / HISTORY, history)

    def _check_and_switch(self, history: History, action: Action, version: str, note: str) -> str:
        """Servers would refuse a damaged version, and could not start on it."""
        for file, checksum in read_manifest(self.path / version).checksums.items():
            check_file(self.path / version, file, checksum)
        self._switch(history, action, version, note)
        return version

    def _switch(self, history: History, action: Action, version: str, note: str) -> None:
        replace_file(self.path / MANIFEST, (self.path / version / MANIFEST).read_bytes())
        history.record(action, version, note)

    def _set_unreadable_history_aside(self) -> None:
        """Failing instead would lose a model that may have taken hours to train."""
        try:
            self.history()
        except ModelError:
            aside = (self.path / HISTORY).replace(self.path / f"unreadable-{HISTORY}")
            log.warning("the history of %s cannot be read: it is now %s", self.name, aside)

    def _share_files(self, staged: Path) -> None:
        """Replaces each file by a hard link to a sound copy in another version, if there is one."""
        copies: dict[str, Path] = {}
        for folder in (self.path / version for version in self.versions):
            with suppress(ModelError):
                checksums = read_manifest(folder).checksums
                copies |= {checksum: folder / file for file, checksum in checksums.items()}
        link = staged.with_name("link")
        for file, checksum in read_manifest(staged).checksums.items():
            with suppress(OSError):  # some file systems have no hard links
                copy = copies.get(checksum)
                if copy and not copy.samefile(staged / file) and sha256_of(copy) == checksum:
                    link.unlink(missing_ok=True)
                    link.hardlink_to(copy)
                    link.replace(staged / file)


def _score(history: History, version: str, scores: Mapping[str, float]) -> None:
    finite = {name: float(score) for name, score in scores.items() if math.isfinite(score)}
    if finite:
        history.scores[version] = history.scores.get(version, {}) | finite


def _remove(folder: Path) -> None:
    """Hides the folder first, so that no reader finds half of it."""
    hidden = Path(tempfile.mkdtemp(prefix=".deleted.", dir=folder.parent))
    folder.rename(hidden / folder.name)
    shutil.rmtree(hidden)
