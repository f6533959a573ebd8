"""The heap: a binary max-heap of (score, index) entries, each one int64.

The caller owns the array and its size. Of equal scores, the lowest index comes first.
"""

from motet_models.arrays.bits import bits_of, float_of, high_half, low_half, pack
from motet_models.arrays.compiled import inline
from motet_models.arrays.types import Longs


@inline
def heap_entry(score: float, index: int) -> int:
    return pack(_ordered(bits_of(score)), ~index)


@inline
def entry_score(entry: int) -> float:
    return float_of(_ordered(high_half(entry)))


@inline
def entry_index(entry: int) -> int:
    return ~low_half(entry)


@inline
def _ordered(bits: int) -> int:
    """Maps a float's bits to an integer that sorts as the float does, and back."""
    return bits ^ ((bits >> 31) & 0x7FFF_FFFF)


@inline
def push(heap: Longs, size: int, entry: int) -> None:
    """Adds to a heap of `size` entries."""
    hole = size
    while hole > 0 and heap[(hole - 1) >> 1] < entry:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = entry


@inline
def pop(heap: Longs, size: int) -> int:
    """Takes the best from a heap of `size` entries."""
    best: int = heap[0]
    # Sinking the hole to a leaf needs no branch on the data, and the last entry rarely rises far.
    hole, child = 0, 1
    while child < size - 1:
        child += heap[child + 1] > heap[child]
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    push(heap, hole, heap[size - 1])
    return best
