"""Names for the array types that kernels take."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Flags = NDArray[np.bool_]
Records = NDArray[Any]
"""An array of structs. Compiled code reads their fields as attributes."""
Record = Any

Packed = TypeVar("Packed")


def record_type(**fields: type[np.generic]) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


def frozen(packed: Packed) -> Packed:
    """Makes an array, or all in a nested tuple, read-only.

    Loaded models are read-only, and Numba would compile a kernel again for writable ones.
    """
    if isinstance(packed, np.ndarray):
        packed.flags.writeable = False
    elif isinstance(packed, tuple):
        for field in packed:
            frozen(field)
    return packed
