"""The decorators for compiled code, and the only place that sets Numba's options."""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import UserWideCacheLocator
from numba.extending import overload_method
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# Without the runtime there is no reference counting, which would cost more than most helpers do.
_ALLOCATION_FREE = {
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
}
_INLINE = {**_ALLOCATION_FREE, "forceinline": True}

_LOCATORS = f"{__name__}._ContentLocator,InTreeCacheLocator"
_IS_COMPILED = re.compile(rb"arrays\.compiled import|\(NamedTuple\)|^import numba", re.MULTILINE)
_OWN_IMPORT = re.compile(rb"^from (motet\w*[\w.]*) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Callable from Python. It may allocate, releases the GIL, and is cached on disk."""
    # Numba reads this setting once, as it decorates, and other packages' kernels must not see it.
    previous, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, _LOCATORS
    try:
        options = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
        return cast(Function, numba.njit(function, cache=True, _nrt=True, **options))
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = previous


def routine(function: Function) -> Function:
    """Callable from compiled code only. It may neither allocate nor return an array."""
    return cast(Function, numba.njit(function, **_ALLOCATION_FREE))


def inline(function: Function) -> Function:
    """A routine that is small or hot enough to be copied into each caller."""
    return cast(Function, numba.njit(function, **_INLINE))


def compiled_method(method: Function) -> Function:
    """Marks a protocol's method. Compiled code can then call it on any NamedTuple that has it.

    It is an inline routine, chosen by the tuple's class while compiling. So it costs nothing at
    run time and, unlike a jitclass or a function as an argument, keeps the kernel cacheable.
    """

    @wraps(method)
    def resolve(instance: Any, *arguments: Any) -> Any:
        return getattr(instance.instance_class, method.__name__, None)

    overload_method(numba.types.BaseNamedTuple, method.__name__, jit_options=_INLINE, strict=False)(
        resolve
    )
    return method


class _ContentLocator(UserWideCacheLocator):  # type: ignore[misc]
    """Finds kernels by their sources alone, so they outlast a move or a reinstall."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._cache_path = _cache_folder(function.__module__)


@cache
def _cache_folder(module: str) -> str:
    """A folder named after all the compiled code and constants that the module can reach.

    Numba itself would keep a stale kernel when a callee in another file changes.
    """
    reached, pending = {module}, [module]
    while pending:
        imported = {name.decode() for name in _OWN_IMPORT.findall(_source(pending.pop()))}
        pending += imported - reached
        reached |= imported
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for name in sorted(reached):
        if _IS_COMPILED.search(_source(name)):
            names = vars(sys.modules[name]).items()
            constants = [pair for pair in names if isinstance(pair[1], int | float | np.dtype)]
            digest.update(_source(name) + repr(constants).encode())
    root = os.environ.get("MOTET_CACHE_DIR") or user_cache_path("motet")
    return str(Path(root, "kernels", digest.hexdigest()[:16]))


@cache
def _source(module: str) -> bytes:
    return Path(str(sys.modules[module].__file__)).read_bytes()
