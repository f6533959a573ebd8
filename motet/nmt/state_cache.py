"""Keeps what the frozen layers made of each source, so that they run once for it."""

from collections.abc import Callable

import torch
from torch import Tensor

from motet.nmt.batches import PADDING

_BYTES = 4 << 30


class StateCache:
    """It is one block, since many small tensors among a step's large ones fragment the heap."""

    def __init__(self, width: int, like: Tensor) -> None:
        self._states = like.new_empty((_BYTES // like.itemsize // width, width))
        self._states[0] = 0  # for padding
        self._starts: dict[bytes, int] = {}
        self._size = 1

    def states(self, source: Tensor, compute: Callable[[list[int]], Tensor]) -> Tensor:
        """`compute` gives the states of some of the rows. Once the block is full, it gets all."""
        is_word = source != PADDING
        keys = [row[row != PADDING].tobytes() for row in source.cpu().numpy()]
        if new := [at for at, key in enumerate(keys) if key not in self._starts]:
            lengths = is_word[new].sum(1).tolist()
            if self._size + sum(lengths) > len(self._states):
                return compute([*range(len(source))])
            self._states[self._size : self._size + sum(lengths)] = compute(new)[is_word[new]]
            for at, length in zip(new, lengths, strict=True):
                self._starts[keys[at]] = self._size
                self._size += length
        starts = source.new_tensor([self._starts[key] for key in keys])
        places = starts[:, None] + torch.arange(source.shape[1], device=source.device)
        return self._states[places * is_word]
