"""Optimises weights so that they pick the best hypotheses of a sample."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import brentq, minimize

from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.types import Doubles, Floats, frozen
from motet_models.optimize.bleu import corpus_bleu
from motet_models.optimize.expected import maximize_expected_bleu
from motet_models.optimize.mert import mert
from motet_models.optimize.mira import mira
from motet_models.optimize.sample import TuningSample

RADIUS = 0.1
"""The range of a line search and of a restart's jump, as a share of the weights' norm."""
FEW_SENTENCES = 100
"""With this many sentences the L2 penalty is doubled, so that a tiny dev set cannot overfit."""
TRUSTED_SENTENCES = 500
"""With this many sentences half of MERT's change is kept. It overfits smaller sets."""
TOP_POSTERIOR = 0.4

_CONSTANT = 1e-4
_TRIALS_A_FEATURE = 40
_SEARCH_MARGIN = 5.0
"""MERT and the simplex ignore a hypothesis that trails the best by more than this."""

Optimizer = Literal["mert", "simplex", "mira"]


class OptimizerConfig(NamedTuple):
    l2: float
    """The strength of the L2 penalty on the distance from the initial weights."""
    restarts: int
    """Random restarts of MERT or the simplex. With none, only expected BLEU is optimised."""
    optimizer: Optimizer = "mert"
    brevity: float = 1.0
    """How much the brevity penalty counts in expected BLEU."""


def optimize(
    sample: TuningSample, start: Floats, config: OptimizerConfig, random: np.random.Generator
) -> Doubles:
    """Better weights than `start`, on a scale at which scores serve as log-probabilities."""
    centred = sample.features - sample.features[:, sample.bounds[:-1]].repeat(sample.sizes, axis=1)
    centred -= sample.per_sentence(np.add, centred) / sample.sizes.repeat(sample.sizes)
    spreads = np.sqrt(np.einsum("fh,fh->f", centred, centred) / centred.shape[1])
    # A feature that never tells two hypotheses apart keeps its weight.
    free = spreads > _CONSTANT
    if not free.any():
        return start.astype(np.float64)
    # One that barely varies in a few sentences must not get a vast weight for all others.
    spreads = np.sqrt(spreads**2 + 1 / len(sample.sizes))
    standard = frozen(sample._replace(features=centred[free] / spreads[free, None]))

    weights = start.astype(np.float64)
    weights *= _calibration(standard, weights[free] * spreads[free])
    if config.optimizer == "mira":
        found = mira(standard, weights[free] * spreads[free], random)
    else:
        found = _search_from(standard, weights[free] * spreads[free], config, random)
    weights[free] = found / spreads[free]
    return weights * _calibration(standard, found)


def _search_from(
    sample: TuningSample, start: Doubles, config: OptimizerConfig, random: np.random.Generator
) -> Doubles:
    """Maximises expected BLEU, then runs MERT or the simplex from random points nearby.
    The results are averaged, since the best single one is mostly the luckiest."""
    sentences = len(sample.sizes)
    l2 = config.l2 * (1 + FEW_SENTENCES / sentences)
    smooth = maximize_expected_bleu(sample, start, l2, config.brevity)
    if not config.restarts:
        return smooth
    radius = RADIUS * float(np.linalg.norm(smooth))
    scores = sample.weighted(smooth * _calibration(sample, smooth))
    contenders = sample.near_best(scores, _SEARCH_MARGIN)

    def restart(random: np.random.Generator) -> Doubles:
        jump = random.normal(scale=radius / np.sqrt(len(smooth)), size=len(smooth))
        search = mert if config.optimizer == "mert" else nelder_mead
        return search(contenders, smooth + jump, radius, random)

    optimum: Doubles = np.mean(map_on_cores(restart, random.spawn(config.restarts)), axis=0)
    return smooth + sentences / (sentences + TRUSTED_SENTENCES) * (optimum - smooth)


def nelder_mead(
    sample: TuningSample, start: Doubles, radius: float, random: np.random.Generator
) -> Doubles:
    """Downhill simplex (Nelder and Mead 1965) on BLEU, from ±`radius` along each axis."""

    def loss(weights: Doubles) -> float:
        return -corpus_bleu(sample.statistics[sample.best_rows(weights)])

    simplex = np.vstack((start, start + np.diag(random.choice((-radius, radius), len(start)))))
    options = {"initial_simplex": simplex, "maxfev": _TRIALS_A_FEATURE * len(start)}
    weights: Doubles = minimize(loss, start, method="Nelder-Mead", options=options).x
    return weights


def _calibration(sample: TuningSample, weights: Doubles) -> float:
    """The factor at which a sentence's first choice has TOP_POSTERIOR more than its even share."""
    even = 1 / sample.sizes
    target = np.mean(even + TOP_POSTERIOR * (1 - even))

    def excess(log_factor: float) -> float:
        posteriors = sample.posteriors(weights * np.exp(log_factor))
        return float(np.maximum.reduceat(posteriors, sample.bounds[:-1]).mean() - target)

    if excess(-5) * excess(5) >= 0:  # ties leave the posteriors flat at any scale
        return 1.0
    return float(np.exp(brentq(excess, -5, 5, xtol=0.02)))
