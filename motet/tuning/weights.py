"""Fits named weights, for a decoder or a step alike."""

from collections.abc import Callable, Sequence

import numpy as np

from motet_models.arrays.types import Floats, frozen
from motet_models.optimize.bleu import corpus_bleu
from motet_models.optimize.optimizers import OptimizerConfig, optimize
from motet_models.optimize.sample import TuningSample
from motet_models.rescore.mismatches import MISMATCHES
from motet_models.rescore.omissions import CONTENT_KEPT
from motet_models.rescore.question_types import QUESTION_TYPE
from motet_models.rules.meaning import (
    CONTENT_FEATURES,
    DROPPED_FACTS,
    INVENTED_FACTS,
    LM_FLOORS,
    NEGATIONS,
)
from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_models.search.scorers.language import LM_FEATURE
from motet_shared.nbest import NBest, Weights, weight_vector

CONSTRAINTS = {"unknown": 1.0, INVENTED_FACTS: 1.0}
"""Fixed weights, of features so large that they rule a hypothesis out."""
STEP_FLOORS = {
    MISMATCHES: 4.0,
    NEGATIONS: 1.0,
    DROPPED_FACTS: 1.0,
    **dict.fromkeys((*CONTENT_FEATURES, CONTENT_KEPT, QUESTION_TYPE), 0.0),
}
"""The least weights of a step's features."""
_CONTENT_KEPT_WEIGHT = 0.5
"""More than BLEU asks for, since it penalises a missing noun less than a reader does."""
_NOISE = 25.0
"""Over the root of the number of sentences, this is the BLEU that may be lost by chance."""
_SYSTEM_FLOORS = dict.fromkeys(("distortion", *REORDERING_FEATURES, *LM_FLOORS), 0.0)
"""A negative weight would reward unlikely orders, of which lists hold too few to show the harm."""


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
    weights = {name: max(weight, floors.get(name, weight)) for name, weight in weights.items()}
    return _minding_omissions(sample, weights) if CONTENT_KEPT in names else weights


def _minding_omissions(sample: TuningSample, weights: dict[str, float]) -> dict[str, float]:
    """Raises `content-kept`, unless that clearly loses BLEU.

    It does beside a pretrained translator, whose words the corpus's lexicon takes for omissions.
    """

    def bleu(weights: Weights) -> float:
        return corpus_bleu(sample.statistics[sample.best_rows(np.array([*weights.values()]))])

    raised = weights | {CONTENT_KEPT: max(weights[CONTENT_KEPT], _CONTENT_KEPT_WEIGHT)}
    return weights if bleu(weights) - bleu(raised) > _NOISE / len(sample.sizes) ** 0.5 else raised


def fit_system_weights(
    sample: TuningSample,
    names: Sequence[str],
    start: Weights,
    config: OptimizerConfig,
    random: np.random.Generator,
) -> dict[str, float]:
    """Also keeps the features of meaning at or above their multiples of the LM's weight.

    Any that would fall below is tied to that weight, and the others are fitted again around it.
    """

    def fit(tied: Weights, config: OptimizerConfig) -> dict[str, float]:
        features = sample.features.copy()
        for name, ratio in tied.items():
            features[names.index(LM_FEATURE)] += ratio * features[names.index(name)]
            features[names.index(name)] = 0
        joined = frozen(sample._replace(features=features))
        weights = fit_weights(joined, names, start, config, random, _SYSTEM_FLOORS)
        return weights | {name: ratio * weights[LM_FEATURE] for name, ratio in tied.items()}

    def too_low(weights: Weights) -> dict[str, float]:
        lm = weights.get(LM_FEATURE, 0.0)
        return {name: each for name, each in ratios.items() if weights[name] < each * lm}

    ratios = {name: ratio for name, ratio in LM_FLOORS.items() if name in names}
    weights = fit(too_low(fit({}, config._replace(restarts=0))) if ratios else {}, config)
    return weights | {name: each * weights[LM_FEATURE] for name, each in too_low(weights).items()}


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
