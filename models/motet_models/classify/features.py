"""Indicator features as int64 keys: the number of a template, and the value that it saw."""

from collections.abc import Sequence

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Floats, Ints, Longs
from motet_models.classify.maxent import MaxEnt, feature_weight


def feature_keys(templates: Sequence[Ints], first_template: int = 0) -> Longs:
    """A row of keys for each example, from an array of non-negative values for each template."""
    numbers = np.arange(first_template, first_template + len(templates), dtype=np.int64)
    return np.stack(templates, axis=1) + (numbers << 32)


def paired(first: Ints, second: Ints) -> Ints:
    """One template's values from two, by hashing."""
    return ((first * np.int64(0x9E37_79B1) + second) % (2**31 - 1)).astype(np.int32)


@kernel
def summed_weights(model: MaxEnt, keys: Longs) -> Floats:
    """The log-odds of each row of keys, without the bias."""
    sums = np.zeros(len(keys), np.float32)
    for example in range(len(keys)):
        for key in keys[example]:
            sums[example] += feature_weight(model, key)
    return sums
