"""The downhill simplex method (Nelder and Mead 1965), on corpus BLEU."""

import numpy as np
from scipy.optimize import minimize

from motet_models.arrays.types import Doubles
from motet_models.optimize.bleu import corpus_bleu
from motet_models.optimize.sample import TuningSample

_TRIALS_A_FEATURE = 40


def nelder_mead(
    sample: TuningSample, start: Doubles, radius: float, random: np.random.Generator
) -> Doubles:
    """The first simplex goes `radius` along each axis, one way or the other."""

    def loss(weights: Doubles) -> float:
        return -corpus_bleu(sample.statistics[sample.best_rows(weights)])

    simplex = np.vstack((start, start + np.diag(random.choice((-radius, radius), len(start)))))
    options = {"initial_simplex": simplex, "maxfev": _TRIALS_A_FEATURE * len(start)}
    weights: Doubles = minimize(loss, start, method="Nelder-Mead", options=options).x
    return weights
