"""The decorators for compiled code, and the only place that sets Numba's options."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload_method

from motet_models.arrays.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Without the runtime there is no reference counting, which would cost more than most helpers do.
_ALLOCATION_FREE = {
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
}
_INLINE = {**_ALLOCATION_FREE, "forceinline": True}


def kernel(function: Function) -> Function:
    """Callable from Python. It may allocate, releases the GIL, and is cached on disk."""
    options = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    dispatcher = numba.njit(function, _nrt=True, **options)
    dispatcher._cache = KernelCache(function)  # where `cache=True` would put Numba's own
    return cast(Function, dispatcher)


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
