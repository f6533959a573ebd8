"""Fits named weights, for a decoder or a step alike."""

from collections.abc import Sequence

import numpy as np

from motet_models.tune.optimize import Search, optimize
from motet_models.tune.sample import Sample
from motet_shared.nbest import Weights, weight_vector

CONSTRAINTS = {"unknown": 1.0}
"""Features so large that they rule a hypothesis out. They are obeyed, not weighed."""


def fit_weights(
    sample: Sample,
    names: Sequence[str],
    start: Weights,
    search: Search,
    random: np.random.Generator,
) -> dict[str, float]:
    fixed = {name: weight for name, weight in CONSTRAINTS.items() if name in names}
    for name in fixed:
        sample = sample.best_in(names.index(name))
    found = optimize(sample, weight_vector(start, names), search, random)
    return dict(zip(names, found.tolist(), strict=True)) | fixed
