"""Follows a folder of models, so that a server changes version without a restart."""

import asyncio
import gc
import logging
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from motet_models.arrays.protection import protect, remove_unused_copies
from motet_models.bundle import (
    NAME,
    Bundle,
    as_offered,
    earlier_versions,
    fallback_notice,
    model_paths,
)
from motet_models.manifest import MANIFEST
from motet_models.versions.defaults import DEFAULTS
from motet_models.versions.folder import ModelFolder
from motet_services.local import LocalTransport
from motet_services.warming import warm_service
from motet_shared.cards import ModelCard, ModelId
from motet_shared.errors import InputError, MotetError, UnavailableError
from motet_shared.serving import metrics
from motet_shared.serving.context import CURRENT
from motet_shared.serving.wire import MAX_KEPT_VERSIONS

_POLL_SECONDS = 1.0
_RETRY_SECONDS = 10.0
_KEEP_SECONDS = 60.0
_IDLE_SECONDS = 3.0  # when there is no room for another version
_TRIES_FOR_ROOM = 5
_CLEAR_SECONDS = 300.0

_Stamps = dict[Path, tuple[object, ...]]

log = logging.getLogger("motet.models")


class RollingTransport(LocalTransport):
    """Serves a new version once it is warm, and keeps the old one until it is no longer used.

    Any other version is loaded when it is asked for, and released in the same way.
    With `systems`, it holds only those, and only the models that have one of them.
    """

    def __init__(
        self,
        folder: Path,
        services: Sequence[str],
        systems: Sequence[str] = (),
        threads: int | None = None,
    ) -> None:
        super().__init__([], threads)
        self.held: dict[ModelId, ModelCard] = {}
        self.current: dict[str, ModelId] = {}
        self.refusals: dict[ModelId, str] = {}
        """Why each version that was asked for is not loaded, until it may be tried again."""
        self._folder = folder
        self._service_names = services
        self._systems = systems
        self._cards: list[ModelCard] = []
        self._loads: dict[ModelId, asyncio.Task[None]] = {}
        self._changing = asyncio.Lock()
        self._seen: _Stamps | None = None
        """The folder as it was last loaded, unless a model failed and is to be tried again."""
        self._catch_up(is_starting=True)

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(each) for each in (self._watch(), _clear_copies())]
        try:
            async with super().connected():
                yield
        finally:
            for task in (*tasks, *self._loads.values()):
                task.cancel()

    async def cards(self) -> Sequence[ModelCard]:
        return self._cards

    async def load(self, model: ModelId) -> ModelCard:
        self.keep([model])
        if model not in self.held and (loading := self._loads.get(model)):
            seconds = min(CURRENT.get().seconds_left, _KEEP_SECONDS)
            await asyncio.wait([loading], timeout=seconds)
        if model not in self.held:
            still_loading = f"{model} is still loading: try again shortly"
            raise UnavailableError(self.refusals.get(model, still_loading))
        return self.held[model]

    def keep(self, models: Iterable[ModelId]) -> None:
        """Marks versions as in use, so that they stay loaded or are loaded from disk."""
        for model in models:
            self._last_used[model] = time.monotonic()
            if model not in self.held and model not in self._loads and NAME.fullmatch(model.name):
                self._loads[model] = asyncio.create_task(self._load_kept(model))

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_RETRY_SECONDS if self._seen is None else _POLL_SECONDS)
            try:
                async with self._changing:
                    for model in self._unused_for(_KEEP_SECONDS):
                        self._release(model)
                    await asyncio.to_thread(self._catch_up)
            except Exception as error:
                _log_failure("staying with the models in use", error)
                self._seen = None

    def _catch_up(self, is_starting: bool = False) -> None:
        """Loads what has changed. A start ends only if no model loads, in any version."""
        if (stamps := _stamps(self._folder)) == self._seen:
            return
        if self._seen is None and not is_starting:
            gc.collect()  # a failed load leaves cycles, which keep its files open
        paths = model_paths(self._folder)
        failures = self._load_current(paths)
        for error in failures.values() if is_starting else ():
            # An earlier version would only hide a bad setting.
            if isinstance(error, InputError) or (len(failures) == len(paths) and not self.current):
                raise error
        for name, error in failures.items():
            _log_failure(fallback_notice(name, self.current.get(name)), error)
        self._seen = None if failures else stamps

    def _load_current(self, paths: Sequence[Path]) -> dict[str, Exception]:
        """Gives the models that failed, by name. They do not hold back the others."""
        failures = {}
        for path in paths:
            try:
                self._serve(Bundle.open(path))
            except Exception as error:
                failures[path.name] = error
                if path.name not in self.current:
                    self._serve_earlier(path)
            self._offer()
        # A pair's default outlasts its folder, which someone may be replacing by hand.
        for card in self._cards:
            if not card.is_default and all(card.name != path.name for path in paths):
                self._set_current(card.name, None)
        self._offer()
        return failures

    def _serve(self, bundle: Bundle) -> None:
        self._load(bundle)
        self._set_current(bundle.card.name, ModelId.of(bundle.card))

    def _serve_earlier(self, path: Path) -> None:
        for bundle in earlier_versions(path):
            with suppress(Exception):
                self._serve(bundle)
                return

    async def _load_kept(self, model: ModelId) -> None:
        """Loads a version that a request pins, or that gateways are still on during a rollout."""
        try:
            if model.version not in ModelFolder(self._folder / model.name).versions:
                return self._refuse(model, f"{model} is not in the folder of models: name another")
            for _ in range(_TRIES_FOR_ROOM):
                async with self._changing:
                    if model in self.held or self._make_room():
                        return await asyncio.to_thread(self._open_kept, model)
                await asyncio.sleep(_IDLE_SECONDS / 2)
            self._refuse(model, "too many versions are in use at once: try again shortly")
        except Exception as error:
            _log_failure(f"cannot load {model}", error)
            self._refuse(model, f"{model} cannot be loaded: the server's log has the cause")

    def _open_kept(self, model: ModelId) -> None:
        self._load(Bundle.open(self._folder / model.name, model.version))
        self._last_used[model] = time.monotonic()
        self._offer()

    def _make_room(self) -> bool:
        """Whether another version fits, after releasing an idle one if need be."""
        if len(self.held) < 2 * len(self.current) + MAX_KEPT_VERSIONS:
            return True
        idle = [model for model in self._unused_for(_IDLE_SECONDS) if model in self.held]
        if idle:
            self._release(idle[0])
        return bool(idle)

    def _refuse(self, model: ModelId, reason: str) -> None:
        def forget() -> None:
            self.refusals.pop(model, None)
            self._loads.pop(model, None)

        self.refusals[model] = reason
        asyncio.get_running_loop().call_later(_RETRY_SECONDS, forget)

    def _load(self, bundle: Bundle) -> None:
        model, card = ModelId.of(bundle.card), bundle.card
        if self._systems:
            card = replace(card, systems=card.systems_named(self._systems))
        if model in self.held or not card.systems:
            return
        bundle.protect = protect
        self.add(bundle)
        try:
            for service in self._service_names:
                warm_service(self, service, card)
            self.held = self.held | {model: card}  # the event loop may be reading the old one
        except Exception:
            self.remove(model)
            raise

    def _set_current(self, name: str, model: ModelId | None) -> None:
        replaced = self.current.get(name)
        if replaced == model:
            return
        if replaced:
            metrics.set_in_use(self.held[replaced], False)
            self._last_used[replaced] = time.monotonic()
        others = {other: each for other, each in self.current.items() if other != name}
        if model and model in self.held:
            log.info("%s is ready", model)
            metrics.set_in_use(self.held[model], True)
            others[name] = model
        self.current = dict(sorted(others.items()))

    def _offer(self) -> None:
        """Brings the cards up to date with the folder."""
        cards = as_offered(self._folder, list(self.held.values()))
        self.held = {ModelId.of(card): card for card in cards}
        self._cards = [self.held[model] for model in self.current.values()]

    def _unused_for(self, seconds: float) -> list[ModelId]:
        """The versions that are not current and have been idle so long, the longest first."""
        since, last_used = time.monotonic() - seconds, self._last_used.copy()
        idle = (model for model, used in last_used.items() if used < since)
        return sorted(set(idle) - set(self.current.values()), key=last_used.__getitem__)

    def _release(self, model: ModelId) -> None:
        for table in (self._last_used, self._loads, self.held):
            table.pop(model, None)
        self.remove(model)


async def _clear_copies() -> None:
    """Waits first, since a process that is starting may still want the copies that it left."""
    while True:
        await asyncio.sleep(_CLEAR_SECONDS)
        await asyncio.to_thread(remove_unused_copies)


def _stamps(folder: Path) -> _Stamps:
    """Changes whenever a version is published, copied in or deleted, or a default is changed."""
    paths = [*folder.glob(f"[!.]*/{MANIFEST}"), *folder.glob(DEFAULTS)]
    return {
        path: (status.st_ino, status.st_mtime_ns, ModelFolder(path.parent).versions)
        for path, status in zip(paths, map(Path.stat, paths), strict=True)
    }


def _log_failure(consequence: str, error: Exception) -> None:
    metrics.FAILED_LOADS.inc()
    cause = error if isinstance(error, MotetError | OSError) else type(error).__name__
    log.error("%s: %s", consequence, cause, exc_info=error)
