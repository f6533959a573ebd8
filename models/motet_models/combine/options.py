"""The options that the combiner's steps may set. Each is a whole number."""

from motet_shared.errors import InputError
from motet_shared.strategy import Step

# The least value, the default and the greatest.
_RANGES = {
    "hypotheses": (1, 10, 100),  # that a network takes from each input
    "backbones": (1, 1, 8),
    "order": (2, 3, 8),  # of the n-grams that expansion chains
    "chains": (1, 50, 1000),
}


def count_option(step: Step, name: str) -> int:
    least, default, most = _RANGES[name]
    value = step.options.get(name, default)
    if value not in range(least, most + 1):
        raise InputError(
            f"the step {step.output} has {name} = {value!r}: "
            f"give a whole number from {least} to {most}"
        )
    return int(value)
