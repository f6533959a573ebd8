"""Transformer layers, written for a CPU.

In bf16, PyTorch's fused attention is over ten times slower there than two matrix products, and
its dropout takes as long as a layer's largest product.
"""

from functools import lru_cache

import torch
from torch import Tensor, nn
from torch.nn import functional

_MASK_POOL = 1 << 23


class Dropout(nn.Module):
    """Takes its mask from a random place in a pool that is drawn once."""

    rate = 0.0
    """The training loop sets it."""

    def forward(self, values: Tensor) -> Tensor:
        size = values.numel()
        if not (self.training and self.rate) or size > _MASK_POOL // 2:
            return functional.dropout(values, self.rate, self.training)
        start = int(torch.randint(_MASK_POOL - size, ()))
        pool = _mask_pool(self.rate, values.dtype, values.device)
        return values * pool[start : start + size].view(values.shape)


@lru_cache(1)
def _mask_pool(rate: float, dtype: torch.dtype, device: torch.device) -> Tensor:
    return functional.dropout(torch.ones(_MASK_POOL, device=device), rate).to(dtype)


class Attention(nn.Module):
    def __init__(self, width: int, heads: int, memory_width: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.output = nn.Linear(width, width), nn.Linear(width, width)
        self.key, self.value = nn.Linear(memory_width, width), nn.Linear(memory_width, width)

    def forward(self, states: Tensor, memory: Tensor, bias: Tensor) -> Tensor:
        """`bias` is minus infinity where a state may not attend."""
        queries, keys, values = (
            each.unflatten(2, (self.heads, -1)).transpose(1, 2)
            for each in (self.query(states), self.key(memory), self.value(memory))
        )
        scores = torch.add(bias, queries @ keys.mT, alpha=queries.shape[-1] ** -0.5)
        mixed: Tensor = self.output((scores.softmax(-1) @ values).transpose(1, 2).flatten(2))
        return mixed


def feed_forward(width: int, inner: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(width, inner), nn.GELU(), nn.Linear(inner, width))


class EncoderLayer(nn.Module):
    """Normalises after each block, as BERT does, so that it can take BERT's weights."""

    def __init__(self, width: int, heads: int, inner: int) -> None:
        super().__init__()
        self.dropout = Dropout()
        self.attention, self.attention_norm = Attention(width, heads, width), nn.LayerNorm(width)
        self.feed_forward, self.feed_forward_norm = feed_forward(width, inner), nn.LayerNorm(width)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        attended = self.attention(states, states, bias)
        states = self.attention_norm(states + self.dropout(attended))
        fed: Tensor = self.feed_forward_norm(states + self.dropout(self.feed_forward(states)))
        return fed


class DecoderLayer(nn.Module):
    """Normalises before each block, which trains faster from random weights."""

    def __init__(self, width: int, heads: int, inner: int, memory_width: int) -> None:
        super().__init__()
        self.dropout = Dropout()
        self.attention, self.attention_norm = Attention(width, heads, width), nn.LayerNorm(width)
        self.cross_attention = Attention(width, heads, memory_width)
        self.cross_attention_norm = nn.LayerNorm(width)
        self.feed_forward, self.feed_forward_norm = feed_forward(width, inner), nn.LayerNorm(width)

    def forward(self, states: Tensor, bias: Tensor, memory: Tensor, memory_bias: Tensor) -> Tensor:
        normed = self.attention_norm(states)
        states = states + self.dropout(self.attention(normed, normed, bias))
        normed = self.cross_attention_norm(states)
        states = states + self.dropout(self.cross_attention(normed, memory, memory_bias))
        fed: Tensor = states + self.dropout(self.feed_forward(self.feed_forward_norm(states)))
        return fed
