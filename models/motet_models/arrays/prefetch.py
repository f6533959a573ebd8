"""Memory prefetching. Look-ups in large tables spend most of their time on cache misses."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, int32_t, voidptr_t
from numba.extending import intrinsic

from motet_models.arrays.compiled import inline
from motet_models.arrays.types import Records

_READ, _KEEP_CLOSE, _DATA = map(int32_t, (0, 3, 1))


@inline
def prefetch(array: Records, row: int) -> None:
    """A hint only: it reads nothing, so any row is safe."""
    _prefetch_address(array.ctypes.data + row * array.strides[0])


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch_address(typing_context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        shape = ir.FunctionType(ir.VoidType(), [voidptr_t, int32_t, int32_t, int32_t])
        function = get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(
            function, [builder.inttoptr(arguments[0], voidptr_t), _READ, _KEEP_CLOSE, _DATA]
        )

    return types.void(types.int64), emit
