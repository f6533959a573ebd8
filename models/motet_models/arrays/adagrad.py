"""The AdaGrad update (Duchi et al. 2011)."""

import math

import numpy as np

from motet_models.arrays.compiled import inline
from motet_models.arrays.types import Doubles, Floats


@inline
def adagrad_step(
    weights: Floats | Doubles,
    squares: Floats | Doubles,
    index: int | tuple[int, int],
    gradient: float,
    rate: float | np.float32,
) -> None:
    """Updates `weights[index]`. `squares` holds each weight's sum of squared gradients."""
    squares[index] += gradient * gradient
    weights[index] -= rate * gradient / math.sqrt(squares[index])
