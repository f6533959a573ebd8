"""A linear-chain conditional random field (Lafferty et al. 2001) over hashed features."""

import math
from typing import NamedTuple

import numpy as np

from motet_models.arrays.adagrad import adagrad_step
from motet_models.arrays.compiled import kernel, routine
from motet_models.arrays.types import Doubles, Floats, Ints, Longs, frozen

_LEARNING_RATE = 0.1
_MIN_UPDATES = 100_000  # few examples need more passes


class Crf(NamedTuple):
    weights: Floats
    """A row for each feature, and a column for each label."""
    transitions: Floats
    """The weight of moving from the row's label to the column's."""

    def marginals(self, features: Ints) -> Doubles:
        """The probability of each label at each position, given a row of features for each."""
        return _marginals(self, frozen(features))[0]


def train_crf(
    features: Ints, labels: Ints, offsets: Longs, shape: tuple[int, int], passes: int
) -> Crf:
    """Maximises the likelihood by AdaGrad. Sequence `i` is rows `offsets[i]:offsets[i + 1]`."""
    crf = Crf(np.zeros(shape, np.float32), np.zeros((shape[1], shape[1]), np.float32))
    squares = Crf(*(np.full_like(weights, 0.05) for weights in crf))
    # Read-only views of the same weights, so that `_marginals` compiles only once.
    view = frozen(Crf(*(weights.view() for weights in crf)))
    random = np.random.default_rng(0)
    for _ in range(max(passes, _MIN_UPDATES // max(len(labels), 5000))):
        order = random.permutation(len(offsets) - 1)
        _train_pass(view, crf, squares, frozen(features), frozen(labels), frozen(offsets), order)
    return view


@kernel
def _marginals(crf: Crf, features: Ints) -> tuple[Doubles, Doubles]:
    """Forward-backward. Also returns the expected count of each transition."""
    length, count = len(features), len(crf.transitions)
    moves, expected = np.empty((count, count)), np.zeros((count, count))
    for previous in range(count):
        for label in range(count):
            moves[previous, label] = math.exp(crf.transitions[previous, label])

    emissions, forward = np.zeros((length, count)), np.zeros((length, count))
    for position in range(length):
        for feature in features[position]:
            for label in range(count):
                emissions[position, label] += crf.weights[feature, label]
        total = 0.0
        for label in range(count):
            arriving = 0.0 if position else 1.0
            for previous in range(count if position else 0):
                arriving += forward[position - 1, previous] * moves[previous, label]
            emissions[position, label] = math.exp(emissions[position, label])
            forward[position, label] = arriving * emissions[position, label]
            total += forward[position, label]
        for label in range(count):
            forward[position, label] /= total
            emissions[position, label] /= total

    backward = np.zeros((length, count))
    for position in range(length - 1, -1, -1):
        is_last = position == length - 1
        for label in range(count):
            backward[position, label] = is_last
            for following in range(0 if is_last else count):
                onward = moves[label, following] * emissions[position + 1, following]
                onward *= backward[position + 1, following]
                backward[position, label] += onward
                expected[label, following] += forward[position, label] * onward
            forward[position, label] *= backward[position, label]
    return forward, expected


@kernel
def _train_pass(
    view: Crf, crf: Crf, squares: Crf, features: Ints, labels: Ints, offsets: Longs, order: Longs
) -> None:
    count = len(crf.transitions)
    for sequence in order:
        start, end = offsets[sequence], offsets[sequence + 1]
        gradient, move_gradient = _marginals(view, features[start:end])
        for position in range(start, end):
            gradient[position - start, labels[position]] -= 1
            if position > start:
                move_gradient[labels[position - 1], labels[position]] -= 1
            if gradient[position - start, labels[position]] < -1e-3:
                for feature in features[position]:
                    _update_row(crf.weights, squares.weights, feature, gradient[position - start])
        for label in range(count):
            _update_row(crf.transitions, squares.transitions, label, move_gradient[label])


@routine
def _update_row(weights: Floats, squares: Floats, row: int, gradient: Doubles) -> None:
    for label in range(len(gradient)):
        adagrad_step(weights, squares, (row, label), gradient[label], _LEARNING_RATE)
