"""The disk cache of compiled kernels, which any number of processes may fill at once."""

import hashlib
import logging
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Self

import numpy as np
from filelock import FileLock
from numba import __version__ as numba_version
from numba.core import caching, config, event, sigutils
from numba.core.runtime import rtsys

from motet_shared.files import cache_folder

_IS_COMPILED = re.compile(rb"arrays\.compiled import|\(NamedTuple\)|^import numba", re.MULTILINE)
_OWN_IMPORT = re.compile(rb"^from (motet\w*[\w.]*) import", re.MULTILINE)

_CUT_SHORT = (EOFError, UnpicklingError)  # Numba does not sync its files, so a crash can do that
_LOCK_SECONDS = 30
_FIRST_REPORT_SECONDS, _REPORT_SECONDS = 3.0, 10.0

log = logging.getLogger("motet.kernels")


class _ContentLocator(caching.UserWideCacheLocator):  # type: ignore[misc]
    """Finds kernels by their sources alone, so they outlast a move or a reinstall."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self:
        """Unlike Numba's own, it accepts a folder that can only be read."""
        locator = cls(function, file)
        locator._cache_path = _folder_for(function.__module__)
        return locator


class _LocatedByContent(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_ContentLocator,)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """One kernel's entries. A cache that is damaged or cannot be written only costs time.

    Numba gives an entry the first number that is free in the kernel's index, without a lock. Two
    processes that save different signatures can so take one number, and from then on the index
    gives one signature the other's machine code.
    """

    _impl_class = _LocatedByContent

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own would first import the whole compiler, at a third of a second and 25 MB.
        # Machine code needs only the runtime, as long as no kernel hashes a string.
        rtsys.initialize(context)
        with suppress(OSError, *_CUT_SHORT):
            found = self._load_overload(signature, context)
            arguments, _ = sigutils.normalize_signature(signature)
            # An entry is indexed before it is written, so its file may still be an older entry's.
            if found and tuple(found.signature.args) == tuple(arguments):
                return found
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            with FileLock(Path(self.cache_path, "lock"), _LOCK_SECONDS):
                try:
                    super().save_overload(signature, compiled)
                except _CUT_SHORT:
                    self.flush()
                    super().save_overload(signature, compiled)
        except OSError as error:
            _report_unwritable(error.strerror or "another process keeps it locked")


@cache
def _report_unwritable(cause: str) -> None:
    log.warning(
        "Cannot keep compiled kernels in %s (%s), so every start compiles them again: "
        "set MOTET_CACHE_DIR to a folder that you can write to",
        *(cache_folder("kernels"), cause),
    )


class _CompileProgress(event.Listener):  # type: ignore[misc]
    """Reports while kernels compile, unless that is over in a moment."""

    def __init__(self) -> None:
        self._depth = self._compiled = 0
        self._seconds = self._last_event = 0.0
        self._next_report = _FIRST_REPORT_SECONDS

    def notify(self, happened: event.Event) -> None:
        function = getattr(happened.data["dispatcher"], "py_func", None)
        if self._depth or str(getattr(function, "__module__", "")).startswith("motet"):
            self._count_time()
            super().notify(happened)

    def on_start(self, _happened: event.Event) -> None:
        self._depth += 1

    def on_end(self, _happened: event.Event) -> None:
        self._depth, self._compiled = self._depth - 1, self._compiled + 1

    def _count_time(self) -> None:
        now = time.monotonic()
        self._seconds += now - self._last_event if self._depth else 0
        self._last_event = now
        if self._seconds >= self._next_report:
            self._next_report = self._seconds + _REPORT_SECONDS
            log.warning(
                "Compiling kernels for their first use, which can take minutes: "
                "%d functions in %.0f s so far",
                *(self._compiled, self._seconds),
            )


event.register("numba:compile", _CompileProgress())


@cache
def _folder_for(module: str) -> str:
    """A folder named after all the compiled code and constants that the module can reach.

    Numba itself would keep a stale kernel when a callee in another file changes.
    """
    reached, pending = {module}, [module]
    while pending:
        imported = _own_imports(pending.pop())
        pending += imported - reached
        reached |= imported
    digest = hashlib.sha256(f"{numba_version} {config.BOUNDSCHECK}".encode())
    for name in sorted(reached):
        if _is_compiled(name):
            names = vars(sys.modules[name]).items()
            constants = [pair for pair in names if isinstance(pair[1], int | float | np.dtype)]
            digest.update(_source(name) + repr(constants).encode())
    return str(cache_folder("kernels") / digest.hexdigest()[:16])


@cache
def _own_imports(module: str) -> frozenset[str]:
    return frozenset(name.decode() for name in _OWN_IMPORT.findall(_source(module)))


@cache
def _is_compiled(module: str) -> bool:
    return bool(_IS_COMPILED.search(_source(module)))


@cache
def _source(module: str) -> bytes:
    return Path(str(sys.modules[module].__file__)).read_bytes()
