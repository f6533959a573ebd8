"""Keeps a decoder's output about as long as the references.

The n-best list of a long sentence varies little in length. Weights that are fitted to such lists
can therefore make the next output several times too long, from where no gradient leads back.
"""

import math
from collections.abc import Callable

TOLERANCE = 0.05
_CHANCE = 3.0
"""Over the root of the number of words, how far from the true ratio a sample's may lie."""
_MOST_PROBES = 8


def fit_word_weight(
    lengths: Callable[[float], tuple[float, float]], weight: float, step: float
) -> None:
    """Tries other weights if `weight` gives the wrong length. The last one tried is the best.

    `lengths` decodes under a weight, and gives the output's length and the references'.
    """

    def error_at(weight: float) -> tuple[float, float]:
        found, wanted = (length + 1 for length in lengths(weight))
        return math.log(found / wanted), max(TOLERANCE, _CHANCE / math.sqrt(wanted))

    error, tolerance = error_at(weight)
    if abs(error) <= tolerance:
        return
    errors = {weight: error}
    for _ in range(_MOST_PROBES):
        short = max((each for each in errors if errors[each] < 0), default=None)
        long = min((each for each in errors if errors[each] > 0), default=None)
        if short is None or long is None:
            weight, step = weight - math.copysign(step, error), 2 * step
        else:
            # Length grows steeply, so a straight line alone would creep up from the short end.
            share = errors[short] / (errors[short] - errors[long])
            weight = short + (long - short) * min(max(share, 0.25), 0.75)
        errors[weight] = error_at(weight)[0]
        if abs(errors[weight]) <= tolerance / 2:
            return
    lengths(min(errors, key=lambda each: abs(errors[each])))
