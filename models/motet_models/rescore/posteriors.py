"""N-gram and length posteriors within an n-best list (Zens and Ney 2006)."""

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Doubles, Ints, Longs, frozen
from motet_models.rescore.batch import NO_NGRAM, ORDERS, NBestBatch

FLOOR = 1e-3
"""Added before a logarithm, so that one unpopular n-gram cannot outweigh all else."""


def ngram_posteriors(batch: NBestBatch) -> Doubles:
    """For each order, the mean log-probability that a translation holds each of its n-grams."""
    logs = frozen(np.log(batch.ngrams.posteriors + FLOOR))
    totals = sum_by_order(logs, batch.ngrams.ending_at, batch.hypotheses.offsets)
    return totals / np.maximum(batch.lengths, 1)[:, None]


def ngram_frequency(batch: NBestBatch) -> Doubles:
    """The share of the list that holds each of its n-grams, summed and divided by its length."""
    holders = sum_by_order(batch.ngrams.holders, batch.ngrams.ending_at, batch.hypotheses.offsets)
    sizes = np.diff(batch.bounds)[batch.owners]
    frequencies: Doubles = holders.sum(axis=1) / (sizes * np.maximum(batch.lengths, 1))
    return frequencies


def length_posteriors(batch: NBestBatch) -> Doubles:
    """The log-probability that a translation is as long as this one."""
    kinds = batch.owners * (batch.lengths.max() + 1) + batch.lengths
    masses: Doubles = np.bincount(kinds, batch.posteriors)[kinds] + FLOOR
    return np.log(masses)


@kernel
def sum_by_order(values: Doubles, ending_at: Ints, offsets: Longs) -> Doubles:
    totals = np.zeros((len(offsets) - 1, ORDERS))
    for row in range(len(totals)):
        for place in range(offsets[row], offsets[row + 1]):
            for order in range(ORDERS):
                if ending_at[place, order] != NO_NGRAM:
                    totals[row, order] += values[ending_at[place, order]]
    return totals
