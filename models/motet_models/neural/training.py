"""Training a network by stochastic gradient descent on a sampled, self-normalising softmax."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.adagrad import adagrad_step
from motet_models.arrays.compiled import kernel
from motet_models.arrays.table import new_table, set_default
from motet_models.arrays.types import Floats, Ints, frozen
from motet_models.neural.network import Events, Network

EMBEDDING = 48
"""A multiple of four."""
UNITS = 192
MOST_EVENTS = 12_000_000
"""Training stops after these, which take about four minutes, however large the corpus."""

_BATCH = 256
_COMMON = 128
"""The commonest words are negative samples in every batch."""
_DRAWN = 128
"""Negative samples drawn for each batch from all other words."""
_SELF_NORMALISATION = 0.3
_ROW_RATE = 0.3
_OUTPUT_RATE = 0.12
_LAYER_RATE = 0.06
_SCALE = 0.1
_FLOOR = 1.0
"""The initial value of AdaGrad's sums of squares. It keeps a rare word's first steps short."""
_DROPOUT = 0.2


class NegativeSamples(NamedTuple):
    """The words that a batch's true words are contrasted with."""

    words: Ints
    log_weights: Floats
    """The log of each sample's importance weight."""


class Gradients(NamedTuple):
    """The gradients of a batch's loss, for only the rows that it reads."""

    embeddings: Floats
    layer: Floats
    outputs: Floats
    """For each event's true word, then for each negative sample."""


def train_network(
    events: Events, symbols: int, words: int, passes: int, random: np.random.Generator
) -> Network:
    """Trains by AdaGrad with a decaying rate. With one BLAS thread, it is repeatable."""
    slots = events.contexts.shape[1]
    counts = np.bincount(events.words, minlength=words) + 0.1
    network = Network(
        random.standard_normal((symbols, EMBEDDING), np.float32) * _SCALE,
        random.standard_normal((slots, EMBEDDING, UNITS), np.float32) / (slots * EMBEDDING) ** 0.5,
        np.zeros((words, UNITS + 1), np.float32),
    )
    network.outputs[:, -1] = np.log(counts / counts.sum())
    embeddings, layer, outputs = (
        (rows, np.full_like(rows, _FLOOR))
        for rows in (network.embeddings, network.layer.reshape(-1, UNITS), network.outputs)
    )
    every_row = np.arange(slots * EMBEDDING, dtype=np.int32)
    order = np.concatenate([random.permutation(len(events.words)) for _ in range(passes)])
    steps = -(-min(len(order), MOST_EVENTS) // _BATCH)
    sampler = _Sampler(counts, random)
    # Drawing a fresh mask for each batch would cost as much as learning from it.
    is_kept = random.random((8 * _BATCH, slots * EMBEDDING)) >= _DROPOUT
    masks = (is_kept / (1 - _DROPOUT)).astype(np.float32)

    for step in range(steps):
        batch = order[step * _BATCH : (step + 1) * _BATCH]
        contexts, own, negatives = events.contexts[batch], events.words[batch], sampler.draw()
        mask = masks[random.integers(len(masks) - _BATCH) :][: len(batch)]
        found = gradients(network, contexts, own, negatives, mask)
        decay = min(2 * (1 - step / steps), 1.0)
        update_rows(*embeddings, contexts.ravel(), found.embeddings, decay * _ROW_RATE)
        update_rows(*layer, every_row, found.layer, decay * _LAYER_RATE)
        scored = np.concatenate((own, negatives.words))
        update_rows(*outputs, scored, found.outputs, decay * _OUTPUT_RATE)
    return frozen(network)


def gradients(
    network: Network, contexts: Ints, own: Ints, negatives: NegativeSamples, mask: Floats
) -> Gradients:
    """An event's loss is log Z - score + α (log Z)², with Z estimated from the samples."""
    _, size, width = network.layer.shape
    inputs = network.embeddings.take(contexts, axis=0).reshape(len(own), -1)
    inputs *= mask
    layer = network.layer.reshape(-1, width)
    units = np.ones((len(own), width + 1), np.float32)
    np.maximum(inputs @ layer, 0, out=units[:, :-1])
    own_rows, negative_rows = network.outputs[own], network.outputs[negatives.words]

    own_masses = np.exp(np.einsum("eu,eu->e", units, own_rows).clip(-30, 30))
    masses = units @ negative_rows.T
    masses += negatives.log_weights
    np.exp(masses.clip(-30, 30, out=masses), out=masses)
    masses *= own[:, None] != negatives.words
    totals = own_masses + masses.sum(axis=1)
    factors = (1 + 2 * _SELF_NORMALISATION * np.log(totals)) / totals

    own_errors = (own_masses * factors - 1)[:, None]
    masses *= factors[:, None]
    unit_errors = masses @ negative_rows + own_errors * own_rows
    unit_errors = unit_errors[:, :-1] * (units[:, :-1] > 0)
    input_errors = (unit_errors @ layer.T * mask).reshape(-1, size)
    outputs = np.concatenate((own_errors * units, masses.T @ units))
    return Gradients(input_errors, inputs.T @ unit_errors, outputs)


class _Sampler:
    def __init__(self, counts: Floats, random: np.random.Generator) -> None:
        by_count = np.argsort(-counts, kind="stable").astype(np.int32)
        self._common, self._rare = np.split(by_count, [min(_COMMON, len(counts) - 1)])
        chances = counts[self._rare] ** 0.75
        self._ends = np.cumsum(chances / chances.sum())[:-1]
        self._log_weights = np.zeros(len(counts), np.float32)
        self._log_weights[self._rare] = np.log(chances.sum() / (_DRAWN * chances))
        self._random = random

    def draw(self) -> NegativeSamples:
        evenly = (np.arange(_DRAWN) + self._random.random(_DRAWN)) / _DRAWN
        words = np.concatenate((self._common, self._rare[self._ends.searchsorted(evenly)]))
        return NegativeSamples(words, self._log_weights[words])


@kernel
def update_rows(weights: Floats, squares: Floats, rows: Ints, slopes: Floats, rate: float) -> None:
    """One step for each distinct row, along the sum of its slopes. Overwrites the slopes."""
    firsts, is_first = new_table(len(rows)), np.empty(len(rows), np.bool_)
    for index, row in enumerate(rows):
        first = set_default(firsts, row, index)
        is_first[index] = first == index
        if first != index:
            total, slope = slopes[first], slopes[index]
            for column in range(len(slope)):
                total[column] += slope[column]
    single_rate = np.float32(rate)
    for index, row in enumerate(rows):
        if is_first[index]:
            for column in range(weights.shape[1]):
                adagrad_step(weights, squares, (row, column), slopes[index, column], single_rate)
