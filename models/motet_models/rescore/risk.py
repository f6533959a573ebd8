"""Minimum Bayes risk through expected n-gram counts (DeNero, Chiang and Knight 2009).

Each hypothesis meets one averaged reference, not every other hypothesis, so the cost is linear.
"""

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Doubles, Longs
from motet_models.rescore.batch import NO_NGRAM, ORDERS, ListNgrams, NBestBatch

EXPECTED_BLEU = "expected-bleu"


def expected_bleu(batch: NBestBatch) -> Doubles:
    """Each hypothesis's BLEU, from 0 to 1, against its list's expected counts and length."""
    matches = _expected_matches(batch.ngrams, batch.hypotheses.offsets)
    totals = np.maximum(batch.lengths[:, None] - np.arange(ORDERS), 0)
    # Adding one keeps a sentence of under four words from scoring nothing.
    precision = np.log((matches + 1) / (totals + 1)).mean(axis=1)
    expected_length = batch.list_sums(batch.posteriors * batch.lengths)
    brevity = np.minimum(1 - expected_length / np.maximum(batch.lengths, 1e-3), 0)
    bleu: Doubles = np.exp(precision + brevity)
    return bleu


@kernel
def _expected_matches(ngrams: ListNgrams, offsets: Longs) -> Doubles:
    expected = ngrams.expected_counts
    matches = np.zeros((len(offsets) - 1, ORDERS))
    unclaimed, last_holder = np.zeros(len(expected)), np.full(len(expected), -1)
    for row in range(len(matches)):
        for place in range(offsets[row], offsets[row + 1]):
            for order in range(ORDERS):
                ngram = ngrams.ending_at[place, order]
                if ngram != NO_NGRAM:
                    if last_holder[ngram] != row:
                        last_holder[ngram], unclaimed[ngram] = row, expected[ngram]
                    match = min(unclaimed[ngram], 1.0)
                    matches[row, order] += match
                    unclaimed[ngram] -= match
    return matches
