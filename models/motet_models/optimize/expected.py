"""Expected BLEU (Rosti et al. 2010): a differentiable approximation of BLEU."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from motet_models.arrays.types import Doubles
from motet_models.optimize.bleu import LENGTH, MATCHES, ORDERS, REFERENCE_LENGTH, STATISTICS, TOTALS
from motet_models.optimize.sample import TuningSample

_BREVITY_SHARPNESS = 100.0
_BREVITY_MARGIN = 0.01
"""Shifts the smoothed penalty to longer output, since smoothing favours short text."""
_MOST_STEPS = 25


def maximize_expected_bleu(
    sample: TuningSample, start: Doubles, l2: float, brevity: float
) -> Doubles:
    """The weights whose posteriors expect the best BLEU, held to `start` by a Gaussian prior.

    The prior weighs against the number of sentences, so a few of them move the weights little.
    """
    statistics = sample.statistics.T.copy()
    sentences = len(sample.sizes)

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        posteriors = sample.posteriors(weights)
        expected = np.einsum("sh,h->s", statistics, posteriors).astype(np.float64)
        log_bleu, slopes = _smooth_log_bleu(expected, brevity)
        gains = np.einsum("s,sh->h", (sentences * slopes).astype(np.float32), statistics)
        gains -= sample.per_sentence(np.add, posteriors * gains)
        gradient = np.einsum("fh,h->f", sample.features, posteriors * gains)
        moved = weights - start
        prior = l2 / 2 * float(moved @ moved)
        return prior - sentences * log_bleu, l2 * moved - gradient

    options = {"maxiter": _MOST_STEPS, "maxfun": 2 * _MOST_STEPS, "ftol": 1e-5}
    weights: Doubles = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    return weights


def _smooth_log_bleu(statistics: Doubles, brevity: float) -> tuple[float, Doubles]:
    """The logarithm of BLEU with the brevity penalty's corner rounded, and its gradient."""
    counts = statistics.clip(0) + 1
    matches, totals = counts[MATCHES:TOTALS], counts[TOTALS:]
    ratio = counts[REFERENCE_LENGTH] / counts[LENGTH]
    shortfall = _BREVITY_SHARPNESS * (ratio - 1 + _BREVITY_MARGIN)
    slopes = np.empty(STATISTICS)
    slopes[MATCHES:TOTALS], slopes[TOTALS:] = 1 / (ORDERS * matches), -1 / (ORDERS * totals)
    slopes[LENGTH] = brevity * expit(shortfall) * ratio / counts[LENGTH]
    slopes[REFERENCE_LENGTH] = -brevity * expit(shortfall) / counts[LENGTH]
    penalty = brevity * np.logaddexp(0, shortfall) / _BREVITY_SHARPNESS
    return np.log(matches / totals).mean() - penalty, slopes
