"""The Transformer that Motet trains where there is no pretrained translator."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from motet.nmt.batches import PADDING, Batch
from motet.nmt.layers import DecoderLayer, Dropout, EncoderLayer
from motet.nmt.state_cache import StateCache

MAX_POSITIONS = 512
START = 1
"""The id of the target's `<s>`."""


class Shape(NamedTuple):
    layers: int
    width: int
    heads: int
    inner: int


class Encoder(nn.Module):
    """It has BERT's shape. With `frozen` layers, those and the embeddings are not trained."""

    def __init__(self, words: int, shape: Shape, frozen: int = 0) -> None:
        super().__init__()
        self.shape, self.dropout, self.frozen = shape, Dropout(), frozen
        self.words, self.positions = _embeddings(words, shape.width)
        self.norm = nn.LayerNorm(shape.width)
        self.layers = nn.ModuleList(EncoderLayer(*shape[1:]) for _ in range(shape.layers))
        for module in (self.words, self.positions, self.norm, *self.layers[:frozen]):
            module.requires_grad_(not frozen)
        self._cache: StateCache | None = None

    def forward(self, source: Tensor, bias: Tensor) -> Tensor:
        lower = self._cached if self.frozen and self.training else self._lower
        states: Tensor = self.dropout(lower(source, bias))
        for layer in self.layers[self.frozen :]:
            states = layer(states, bias)
        return states

    def _lower(self, source: Tensor, bias: Tensor) -> Tensor:
        embedded = self.words(source.clamp(min=0)) + self.positions.weight[: source.shape[1]]
        states: Tensor = self.norm(embedded).to(bias.dtype)
        for layer in self.layers[: self.frozen]:
            states = layer.eval()(states, bias)
        return states

    def _cached(self, source: Tensor, bias: Tensor) -> Tensor:
        self._cache = self._cache or StateCache(self.shape.width, bias)
        return self._cache.states(source, lambda rows: self._lower(source[rows], bias[rows]))


class Decoder(nn.Module):
    """Its embeddings are also its output layer."""

    def __init__(self, words: int, shape: Shape, memory_width: int) -> None:
        super().__init__()
        self.shape, self.dropout = shape, Dropout()
        self.words, self.positions = _embeddings(words, shape.width)
        self.layers = nn.ModuleList(
            DecoderLayer(*shape[1:], memory_width) for _ in range(shape.layers)
        )
        self.embedding_norm, self.norm = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)
        self.output_bias = nn.Parameter(torch.zeros(words))

    def start_from(self, embeddings: Tensor) -> None:
        """Takes the main directions of pretrained embeddings, which may be of any width."""
        centred = embeddings - embeddings.mean(0)
        directions = torch.linalg.svd(centred, full_matrices=False).Vh[: self.shape.width]
        projected = centred @ directions.T
        self.words.weight.data *= 0.4  # some noise tells apart subwords that the encoder does not
        self.words.weight.data[:, : len(directions)] += (
            0.9 * projected / projected.norm(dim=1).mean()
        )

    def forward(self, target: Tensor, memory: Tensor, memory_bias: Tensor) -> Tensor:
        length = target.shape[1]
        previous = functional.pad(target[:, :-1].clamp(min=0), (1, 0), value=START)
        embedded = self.embedding_norm(self.words(previous) + self.positions.weight[:length])
        states = self.dropout(embedded.to(memory.dtype))
        future = memory.new_full((length, length), -torch.inf).triu(1)
        for layer in self.layers:
            states = layer(states, future, memory, memory_bias)
        normed = self.norm(states[target != PADDING])
        return functional.linear(normed, self.words.weight, self.output_bias)


class Transformer(nn.Module):
    def __init__(self, encoder: Encoder, decoder: Decoder) -> None:
        super().__init__()
        self.encoder, self.decoder = encoder, decoder

    def forward(self, batch: Batch) -> Tensor:
        """The logits at each position of the target that is not padding."""
        device = batch.source.device.type
        is_autocast = torch.is_autocast_enabled(device)
        dtype = torch.get_autocast_dtype(device) if is_autocast else torch.float32
        bias = torch.where(batch.source == PADDING, -torch.inf, 0.0).to(dtype)[:, None, None]
        logits: Tensor = self.decoder(batch.target, self.encoder(batch.source, bias), bias)
        return logits


def _embeddings(words: int, width: int) -> tuple[nn.Embedding, nn.Embedding]:
    """Positions start as sinusoids, so that those that are seldom seen are still of use."""
    angles = np.arange(MAX_POSITIONS)[:, None] / 1000 ** np.linspace(0, 1, width // 2)
    waves = torch.tensor(np.hstack((np.sin(angles), np.cos(angles))), dtype=torch.float32)
    first, second = nn.Embedding(words, width), nn.Embedding(MAX_POSITIONS, width)
    first.weight.data *= width**-0.5
    second.weight.data = waves * width**-0.5
    return first, second
