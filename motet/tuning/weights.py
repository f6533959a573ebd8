"""Fits named weights, for a decoder or a step alike."""

from collections.abc import Callable, Sequence

import numpy as np

from motet_models.arrays.types import Floats
from motet_models.optimize.optimizers import OptimizerConfig, optimize
from motet_models.optimize.sample import TuningSample
from motet_models.rescore.omissions import CONTENT_KEPT
from motet_shared.nbest import NBest, Weights, weight_vector

CONSTRAINTS = {"unknown": 1.0}
"""Fixed weights, of features so large that they rule a hypothesis out."""
STEP_FLOORS = {CONTENT_KEPT: 0.5}
"""The least weights of a step's features. BLEU penalises a missing noun less than a reader does."""


def fit_weights(
    sample: TuningSample,
    names: Sequence[str],
    start: Weights,
    config: OptimizerConfig,
    random: np.random.Generator,
    floors: Weights = STEP_FLOORS,
) -> dict[str, float]:
    fixed = {name: weight for name, weight in CONSTRAINTS.items() if name in names}
    for name in fixed:
        sample = sample.best_in(names.index(name))
    found = optimize(sample, weight_vector(start, names), config, random)
    weights = dict(zip(names, found.tolist(), strict=True)) | fixed
    return {name: max(weight, floors.get(name, weight)) for name, weight in weights.items()}


def fit_in_rounds(
    propose: Callable[[Weights], list[NBest]],
    statistics: Callable[[list[NBest]], Floats],
    start: Weights,
    config: OptimizerConfig,
    rounds: int,
    random: np.random.Generator,
) -> dict[str, float]:
    """Fits weights that the lists depend on: each round adds new lists to the sample, and refits.

    Only the last round takes restarts.
    """
    weights, sample = dict(start), None
    for left in reversed(range(rounds)):
        lists = propose(weights)
        fresh = TuningSample.of(lists, statistics(lists))
        sample = sample.merged(fresh) if sample else fresh
        this_round = config._replace(restarts=0) if left else config
        weights = fit_weights(sample, lists[0].names, weights, this_round, random)
    return weights
