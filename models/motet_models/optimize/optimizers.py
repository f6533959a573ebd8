"""The one tuner: from a sample of hypotheses to the weights that pick the best of them."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import brentq

from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.types import Doubles, Floats, frozen
from motet_models.optimize.expected import maximize_expected_bleu
from motet_models.optimize.mert import climb
from motet_models.optimize.mira import mira
from motet_models.optimize.sample import Sample
from motet_models.optimize.simplex import crawl

REACH = 0.1
"""Of one line search, and of a restart's jump, as a share of the weights' length."""
FEW_SENTENCES = 100
"""With this many, the prior is twice as stiff. Even one sentence could otherwise overcome it."""
TRUSTED_SENTENCES = 500
"""With this many sentences, MERT's move counts half. It fits fewer too well."""
TOP_POSTERIOR = 0.4

_CONSTANT = 1e-4
_CONTENDING = 5.0
"""A hypothesis that trails by more than this is out of a climb's reach."""

Optimizer = Literal["mert", "simplex", "mira"]
_CLIMBERS = {"mert": climb, "simplex": crawl}


class OptimizerConfig(NamedTuple):
    l2: float
    """How firmly the weights are held to their start."""
    restarts: int
    """Of MERT or the simplex. With none, expected BLEU has the last word."""
    optimizer: Optimizer = "mert"
    brevity: float = 1.0
    """How much the brevity penalty counts in expected BLEU."""


def optimize(
    sample: Sample, start: Floats, search: OptimizerConfig, random: np.random.Generator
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
    if search.optimizer == "mira":
        found = mira(standard, weights[free] * spreads[free], random)
    else:
        found = _ascend(standard, weights[free] * spreads[free], search, random)
    weights[free] = found / spreads[free]
    return weights * _calibration(standard, found)


def _ascend(
    sample: Sample, start: Doubles, search: OptimizerConfig, random: np.random.Generator
) -> Doubles:
    """Expected BLEU finds the region. MERT or the simplex then climbs from random points in it,
    and the mean of the summits is kept, since the highest of them owes its height to chance."""
    sentences = len(sample.sizes)
    l2 = search.l2 * (1 + FEW_SENTENCES / sentences)
    smooth = maximize_expected_bleu(sample, start, l2, search.brevity)
    if not search.restarts:
        return smooth
    reach = REACH * float(np.linalg.norm(smooth))
    contenders = sample.near_best(smooth * _calibration(sample, smooth), _CONTENDING)

    def restart(random: np.random.Generator) -> Doubles:
        jump = random.normal(scale=reach / np.sqrt(len(smooth)), size=len(smooth))
        return _CLIMBERS[search.optimizer](contenders, smooth + jump, reach, random)

    summit: Doubles = np.mean(map_on_cores(restart, random.spawn(search.restarts)), axis=0)
    return smooth + sentences / (sentences + TRUSTED_SENTENCES) * (summit - smooth)


def _calibration(sample: Sample, weights: Doubles) -> float:
    """The factor at which a sentence's first choice has TOP_POSTERIOR more than its even share."""
    even = 1 / sample.sizes
    target = np.mean(even + TOP_POSTERIOR * (1 - even))

    def excess(log_factor: float) -> float:
        posteriors = sample.posteriors(weights * np.exp(log_factor))
        return float(np.maximum.reduceat(posteriors, sample.bounds[:-1]).mean() - target)

    if excess(-5) * excess(5) >= 0:  # ties leave the posteriors flat at any scale
        return 1.0
    return float(np.exp(brentq(excess, -5, 5, xtol=0.02)))
