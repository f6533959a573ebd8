"""Keeps a decoder's output about as long as the references.

The n-best list of a long sentence varies little in length. Weights that are fitted to such lists
can therefore make the next output several times too long, from where no gradient leads back.
"""

import math
from collections.abc import Callable

TOLERANCE = 0.05
_SAMPLING_ERROR = 3.0
"""Divided by the root of the word count, how far a length ratio may be off by chance."""
_MAX_TRIALS = 8


def fit_word_weight(
    lengths: Callable[[float], tuple[float, float]], weight: float, step: float
) -> None:
    """Searches for a word bonus that gives the right length, and ends by trying the best one.

    `lengths` decodes under a weight, and gives the output's length and the references'.
    """

    def error_at(weight: float) -> tuple[float, float]:
        found, wanted = (length + 1 for length in lengths(weight))
        return math.log(found / wanted), max(TOLERANCE, _SAMPLING_ERROR / math.sqrt(wanted))

    error, tolerance = error_at(weight)
    if abs(error) <= tolerance:
        return
    errors = {weight: error}
    for _ in range(_MAX_TRIALS):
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
