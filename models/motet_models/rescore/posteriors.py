"""How far the rest of its list agrees with a hypothesis (Zens and Ney 2006)."""

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Doubles, Longs
from motet_models.rescore.batch import NO_NGRAM, ORDERS, Batch, NgramIds

FLOOR = 1e-3
"""Added before a logarithm, so that one unpopular n-gram cannot outweigh all else."""


def ngram_posteriors(batch: Batch) -> Doubles:
    """For each order, the mean log-probability that a translation holds each of its n-grams."""
    totals = _sum_log_posteriors(batch.ngrams, batch.hypotheses.offsets, batch.posteriors)
    return totals / np.maximum(batch.lengths, 1)[:, None]


def length_posteriors(batch: Batch) -> Doubles:
    """The log-probability that a translation is as long as this one."""
    kinds = batch.owners * (batch.lengths.max() + 1) + batch.lengths
    masses: Doubles = np.bincount(kinds, batch.posteriors)[kinds] + FLOOR
    return np.log(masses)


@kernel
def _sum_log_posteriors(ngrams: NgramIds, offsets: Longs, posteriors: Doubles) -> Doubles:
    masses = np.zeros(ngrams.distinct)
    last_holder = np.full(ngrams.distinct, -1)
    for row in range(len(posteriors)):
        for place in range(offsets[row], offsets[row + 1]):
            for order in range(ORDERS):
                ngram = ngrams.ending_at[place, order]
                if ngram != NO_NGRAM and last_holder[ngram] != row:
                    last_holder[ngram] = row
                    masses[ngram] += posteriors[row]
    for ngram in range(ngrams.distinct):
        masses[ngram] = np.log(masses[ngram] + FLOOR)
    totals = np.zeros((len(posteriors), ORDERS))
    for row in range(len(posteriors)):
        for place in range(offsets[row], offsets[row + 1]):
            for order in range(ORDERS):
                if ngrams.ending_at[place, order] != NO_NGRAM:
                    totals[row, order] += masses[ngrams.ending_at[place, order]]
    return totals
