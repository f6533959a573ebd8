import numba
import numpy as np
import pytest

from motet_models.arrays.adagrad import adagrad_step


@numba.njit
def step(weights, squares, index, gradient):
    adagrad_step(weights, squares, index, gradient, 0.5)


@pytest.mark.parametrize(("shape", "index"), [((3,), 1), ((2, 2), (1, 0))])
def test_a_step_is_scaled_by_the_gradients_so_far(shape, index):
    weights, squares = np.zeros(shape), np.zeros(shape)
    step(weights, squares, index, 3.0)
    step(weights, squares, index, -4.0)
    assert squares[index] == squares.sum() == 25
    assert weights[index] == weights.sum() == pytest.approx(-0.5 * 3 / 3 + 0.5 * 4 / 5)
