"""The one tuner: from a sample of hypotheses to the weights that pick the best of them."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.types import Doubles, Floats, frozen
from motet_models.tune.expected import maximize_expected_bleu
from motet_models.tune.mert import climb
from motet_models.tune.sample import Sample

REACH = 0.1
"""Of one line search, and of a restart's jump, as a share of the weights' length."""
FEW_SENTENCES = 100
"""With this many, the prior is twice as stiff. Even one sentence could otherwise overcome it."""
TRUSTED_SENTENCES = 500
"""With this many sentences, MERT's move counts half. It fits fewer too well."""
TOP_POSTERIOR = 0.4

_CONSTANT = 1e-4


class Search(NamedTuple):
    stiffness: float
    """How firmly the weights are held to their start."""
    restarts: int
    """Of MERT. With none, expected BLEU has the last word."""


def optimize(sample: Sample, start: Floats, search: Search, random: np.random.Generator) -> Doubles:
    """Better weights than `start`, on a scale at which scores serve as log-probabilities.

    Expected BLEU finds the region. MERT then climbs from random points in it, and the mean of the
    summits is kept, since the highest of them owes its height to chance.
    """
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
    stiffness = search.stiffness * (1 + FEW_SENTENCES / len(sample.sizes))
    smooth = maximize_expected_bleu(standard, weights[free] * spreads[free], stiffness)
    reach = REACH * float(np.linalg.norm(smooth))

    def restart(random: np.random.Generator) -> Doubles:
        jump = random.normal(scale=reach / np.sqrt(len(smooth)), size=len(smooth))
        return climb(standard, smooth + jump, reach, random)

    summits = map_on_cores(restart, random.spawn(search.restarts)) or [smooth]
    trust = len(sample.sizes) / (len(sample.sizes) + TRUSTED_SENTENCES)
    found = smooth + trust * (np.mean(summits, axis=0) - smooth)
    weights[free] = found / spreads[free]
    return weights * _calibration(standard, found)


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
