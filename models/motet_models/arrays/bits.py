"""Packing two numbers into one int64, bit masks, and hashing."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from motet_models.arrays.compiled import inline
from motet_models.arrays.types import Ints

_GOLDEN_RATIO = -0x61C8864680B583EB  # 2**64 / phi, as a signed number
_NON_NEGATIVE = 0x7FFF_FFFF_FFFF_FFFF


@inline
def pack(high: int, low: int) -> int:
    return (np.int64(high) << 32) | (np.int64(low) & 0xFFFF_FFFF)  # type: ignore[return-value]


@inline
def high_half(packed: int) -> int:
    return packed >> 32


@inline
def low_half(packed: int) -> int:
    return (packed << 32) >> 32


@inline
def bits_of(value: float) -> int:
    return np.float32(value).view(np.int32)  # type: ignore[return-value]


@inline
def float_of(bits: int) -> float:
    return np.int32(bits).view(np.float32)  # type: ignore[return-value]


@inline
def lowest_bit(mask: int) -> int:
    """The position of the lowest bit that is set, or 64 if none is."""
    position: int = trailing_zeros(mask)
    return position


@inline
def bit_length(mask: int) -> int:
    length: int = 64 - leading_zeros(mask)
    return length


@inline
def bit_count(mask: int) -> int:
    count = 0
    while mask:  # LLVM knows this loop as one instruction
        mask, count = mask & (mask - 1), count + 1
    return count


@inline
def wrapping(factor: int, other_factor: int, addend: int) -> int:
    """A product plus a number, modulo 2**64. In signed arithmetic, overflow is undefined."""
    return np.int64(np.uint64(factor) * np.uint64(other_factor) + np.uint64(addend))  # type: ignore[return-value]


@inline
def scramble(value: int) -> int:
    """A number whose high bits depend on all bits of `value`."""
    return wrapping(value, _GOLDEN_RATIO, 0)


@inline
def extend_hash(digest: int, value: int) -> int:
    """The non-negative hash of a sequence, from that of its beginning. Start with 0."""
    mixed = wrapping(digest, _GOLDEN_RATIO, scramble(wrapping(value, 1, 0x9E37_79B9)))
    return (mixed ^ (mixed >> 32)) & _NON_NEGATIVE


@inline
def digest_of(values: Ints) -> int:
    digest = 0
    for value in values:
        digest = extend_hash(digest, value)
    return digest
