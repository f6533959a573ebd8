"""A network that reads a bag of terms, and gives each label its probability of being present.

The terms' embeddings are summed, and pass one residual layer of rectified units.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from motet_models.arrays.types import Floats, frozen
from motet_models.neural.training import update_rows

WIDTH = 160
MOST_EXAMPLES = 2_500_000
"""Training stops after these, which take about two minutes, however large the corpus."""

_LEAST_EXAMPLES = 20_000
"""A tiny corpus takes more passes, since a few batches would teach only which labels are common."""
_BATCH = 128
_ROW_RATE, _LAYER_RATE = 0.25, 0.03
_SCALE = 0.05
_DROPOUT, _TERM_DROPOUT = 0.3, 0.15


class BagNetwork(NamedTuple):
    embeddings: Floats
    """A row for each term."""
    layer: Floats
    outputs: Floats
    """A row for each label: a weight for each unit, and then a bias."""


def activations(network: BagNetwork, sums: Floats) -> Floats:
    """From each bag's sum of embeddings. A label's log-odds is their product with its row."""
    units = np.ones((len(sums), sums.shape[1] + 1), np.float32)
    # Unlike BLAS, einsum gives a row the same result whatever else is in the batch.
    units[:, :-1] = sums + np.maximum(np.einsum("bi,iu->bu", sums, network.layer), 0)
    return units


def train_bag_network(
    terms: csr_array, labels: csr_array, passes: int, random: np.random.Generator
) -> BagNetwork:
    """Trains by AdaGrad on two matrices of ones, which have a row for each example.

    A batch scores only the labels that one of its examples has. The log-odds are corrected for the
    chance of that, so that they come out as if every label had been scored.
    """
    count = terms.shape[0]
    shares = labels.sum(axis=0) / (count + 1)
    log_chances = np.log1p(-((1 - shares) ** (min(_BATCH, count) - 1))).astype(np.float32)
    network = BagNetwork(
        random.standard_normal((terms.shape[1], WIDTH), np.float32) * _SCALE,
        random.standard_normal((WIDTH, WIDTH), np.float32) / WIDTH**0.5,
        np.zeros((labels.shape[1], WIDTH + 1), np.float32),
    )
    network.outputs[:, -1] = np.log(shares / (1 - shares))
    embeddings, layer, outputs = ((rows, np.ones_like(rows)) for rows in network)
    every_row = np.arange(WIDTH, dtype=np.int32)
    passes = max(passes, _LEAST_EXAMPLES // count)
    order = np.concatenate([random.permutation(count) for _ in range(passes)])[:MOST_EXAMPLES]
    masks = ((random.random((16 * _BATCH, WIDTH)) >= _DROPOUT) / (1 - _DROPOUT)).astype(np.float32)

    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        bags, wanted = terms[batch], labels[batch]
        bags.data[:] = random.random(bags.nnz) >= _TERM_DROPOUT
        first, second = (masks[at:][: len(batch)] for at in random.integers(15 * _BATCH, size=2))
        scored, columns = np.unique(wanted.indices, return_inverse=True)
        rows = network.outputs[scored]
        rows[:, -1] -= log_chances[scored]

        sums = bags @ network.embeddings * first
        hidden = np.maximum(sums @ network.layer, 0)
        units = np.ones((len(batch), WIDTH + 1), np.float32)
        units[:, :-1] = (sums + hidden) * second
        errors = _logistic(units @ rows.T)
        errors[np.arange(len(batch)).repeat(np.diff(wanted.indptr)), columns] -= 1

        unit_errors = (errors @ rows)[:, :-1] * second
        hidden_errors = unit_errors * (hidden > 0)
        sum_errors = (unit_errors + hidden_errors @ network.layer.T) * first
        term_errors = sum_errors.repeat(np.diff(bags.indptr), axis=0) * bags.data[:, None]
        decay = min(2 * (1 - start / len(order)), 1.0)
        update_rows(*outputs, scored.astype(np.int32), errors.T @ units, decay * _ROW_RATE)
        update_rows(*layer, every_row, sums.T @ hidden_errors, decay * _LAYER_RATE)
        update_rows(*embeddings, bags.indices.astype(np.int32), term_errors, decay * _ROW_RATE)
    network.embeddings[:] *= 1 - _TERM_DROPOUT
    return frozen(network)


def _logistic(values: Floats) -> Floats:
    """By way of tanh, which NumPy vectorises."""
    return np.asarray(np.tanh(values / 2) / 2 + 0.5, np.float32)
