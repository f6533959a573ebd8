"""A folder of models for the gateway's admin routes. It reads only manifests and histories."""

import os
from pathlib import Path

from motet_gateway.api.model_folder import StoredModel, Version
from motet_models.versions.defaults import default_models, model_pairs, set_default
from motet_models.versions.folder import ModelFolder

_NOTE = "from the console"


class LocalFolder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def is_writable(self) -> bool:
        return os.access(self._path, os.W_OK)

    def read(self) -> list[StoredModel]:
        pairs = model_pairs(self._path)
        defaults = default_models(self._path, pairs).values()
        return [self._read(name, pair, name in defaults) for name, pair in sorted(pairs.items())]

    def promote(self, name: str, version: str) -> None:
        ModelFolder(self._path / name).promote(version, _NOTE)

    def roll_back(self, name: str) -> None:
        ModelFolder(self._path / name).roll_back(_NOTE)

    def make_default(self, name: str) -> None:
        set_default(self._path, model_pairs(self._path)[name], name)

    def _read(self, name: str, pair: str, is_default: bool) -> StoredModel:
        folder = ModelFolder(self._path / name)
        history, current, present = folder.history(), folder.current, folder.versions
        first_events = {event.version: event for event in reversed(history.events)}
        versions = [
            Version(
                version=event.version,
                added=event.time.timestamp(),
                scores=history.scores.get(event.version, {}),
                note=event.note,
            )
            for event in reversed(history.events)
            if event is first_events[event.version] and event.version in present
        ]
        earlier = (each for each in reversed(history.lineage) if each in {*present} - {current})
        return StoredModel(
            name=name,
            pair=pair,
            is_default=is_default,
            current=current,
            previous=next(earlier, None),
            versions=versions,
        )
