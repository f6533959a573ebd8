"""The processes that `torchrun` starts. Each trains on its share, and they average gradients."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Self, TypeVar

import numpy as np
import torch
from torch import distributed, nn

from motet_models.arrays.types import Longs

_PATIENCE = timedelta(days=2)
"""The others wait while the first process trains the statistical systems."""

Message = TypeVar("Message")


@dataclass(frozen=True)
class Processes:
    rank: int
    count: int
    device: torch.device

    @classmethod
    @contextmanager
    def join(cls) -> Iterator[Self]:
        """Without `torchrun`, this is the only process."""
        device = torch.device("cpu")
        if torch.cuda.is_available():
            device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
            torch.cuda.set_device(device)
        if int(os.environ.get("WORLD_SIZE", 1)) == 1:
            yield cls(0, 1, device)
            return
        backend = "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo"
        distributed.init_process_group(backend, timeout=_PATIENCE)
        try:
            yield cls(distributed.get_rank(), distributed.get_world_size(), device)
        finally:
            distributed.destroy_process_group()

    def __str__(self) -> str:
        threads = torch.get_num_threads()
        each = (
            "a GPU" if self.device.type == "cuda" else f"{threads} CPU thread{'s' * (threads > 1)}"
        )
        return each if self.count == 1 else f"{self.count} processes, each on {each}"

    def share(self, rows: int) -> Longs:
        """The rows that this process trains on. It has at least one."""
        return np.arange(self.rank % rows, rows, self.count)

    def from_first(self, message: Message) -> Message:
        """The first process's message, in every process."""
        messages = [message]
        if self.count > 1:
            distributed.broadcast_object_list(messages, device=torch.device("cpu"))
        return messages[0]

    def average_gradients(self, model: nn.Module) -> None:
        if self.count > 1:
            gradients = [each.grad for each in model.parameters() if each.grad is not None]
            joined = nn.utils.parameters_to_vector(gradients)
            distributed.all_reduce(joined)
            nn.utils.vector_to_parameters(joined / self.count, gradients)
