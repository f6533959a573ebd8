"""Follows a folder of models, so that a server changes version without a restart."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from msgspec.structs import replace

from motet_models.bundle import Bundle, open_models
from motet_models.manifest import MANIFEST
from motet_services.local import LocalTransport
from motet_services.warming import warm_service
from motet_shared.cards import ALL_ENGINES, ModelCard, ModelId
from motet_shared.errors import MotetError
from motet_shared.serving import metrics

_POLL_SECONDS = 1.0
_RETRY_SECONDS = 10.0
_KEEP_SECONDS = 60.0

log = logging.getLogger("motet.models")


class RollingTransport(LocalTransport):
    """Serves a new version once it is warm, and keeps the old one until it is no longer used.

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
        self._folder = folder
        self._service_names = services
        self._systems = systems
        self._asked_for: set[ModelId] = set()
        self._seen = manifest_stamps(folder)
        self._load_current()

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        watch = asyncio.create_task(self._watch())
        try:
            async with super().connected():
                yield
        finally:
            watch.cancel()

    async def cards(self) -> Sequence[ModelCard]:
        return [self.held[model] for model in self.current.values()]

    def keep(self, models: Iterable[ModelId]) -> None:
        """Marks versions as in use, so that they stay loaded or are loaded from disk."""
        self._last_used.update(dict.fromkeys(models, time.monotonic()))

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            self._release_unused()
            try:
                await asyncio.to_thread(self._catch_up)
            except Exception as error:
                metrics.FAILED_LOADS.inc()
                cause = error if isinstance(error, MotetError | OSError) else type(error).__name__
                log.exception("staying with the models in use: %s", cause)
                await asyncio.sleep(_RETRY_SECONDS)

    def _catch_up(self) -> None:
        if (stamps := manifest_stamps(self._folder)) != self._seen:
            self._load_current()
            self._seen = stamps
        # A process that starts during a rollout also needs the version that gateways are still on.
        for model in set(self._last_used) - set(self.held) - self._asked_for:
            self._asked_for.add(model)
            if self._folder / model.name / model.version in self._folder.glob("*/*/"):
                self._load(Bundle.open(self._folder / model.name, model.version))

    def _load_current(self) -> None:
        """One model that cannot be loaded does not hold back the others."""
        failure = None
        for bundle in open_models(self._folder):
            try:
                self._load(bundle)
            except MotetError as error:
                failure = error
            else:
                self._make_current(ModelId.of(bundle.card))
        if failure:
            raise failure

    def _load(self, bundle: Bundle) -> None:
        model, card = ModelId.of(bundle.card), bundle.card
        if self._systems:
            wanted = [*self._systems, *(card.engines if ALL_ENGINES in self._systems else ())]
            own = {name: each for name, each in card.systems.items() if name in wanted}
            card = replace(card, systems=own)
        if model in self.held or not card.systems:
            return
        self.add(bundle)
        try:
            for service in self._service_names:
                warm_service(self, service, card)
            self.held = self.held | {model: card}  # the event loop may be reading the old one
        except Exception:
            self.remove(model)
            raise

    def _make_current(self, model: ModelId) -> None:
        replaced = self.current.get(model.name)
        if replaced == model:
            return
        if replaced:
            metrics.set_in_use(self.held[replaced], False)
            self.keep([replaced])
        others = {name: each for name, each in self.current.items() if name != model.name}
        if model in self.held:
            log.info("%s is ready", model)
            metrics.set_in_use(self.held[model], True)
            others[model.name] = model
        self.current = dict(sorted(others.items()))

    def _release_unused(self) -> None:
        for model, used in list(self._last_used.items()):
            if used + _KEEP_SECONDS < time.monotonic() and model != self.current.get(model.name):
                del self._last_used[model]
                self._asked_for.discard(model)
                self.held.pop(model, None)
                self.remove(model)


def manifest_stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    """Changes whenever a model in the folder is published, copied in or rolled back."""
    found = {path: path.stat() for path in folder.glob(f"[!.]*/{MANIFEST}")}
    return {path: (status.st_ino, status.st_mtime_ns) for path, status in found.items()}
