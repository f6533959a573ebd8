"""Long products without underflow. Logarithms are slow, so one is taken only when needed."""

import math

from motet_models.arrays.compiled import inline

_TINY = 1e-250


@inline
def multiply(product: float, logs: float, factor: float) -> tuple[float, float]:
    """Multiplies the number `product * exp(logs)`."""
    product *= factor
    return (product, logs) if _TINY < product < 1 / _TINY else (1.0, logs + math.log(product))
