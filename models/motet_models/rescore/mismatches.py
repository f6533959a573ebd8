"""Whether a whole hypothesis keeps its source's negations, numbers, currencies and key terms.

A rule sees only its own words, and a network or an expansion splices hypotheses anywhere.
"""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from motet_models.arrays.types import Doubles
from motet_models.rescore.bilingual import BilingualBatch, words_as_trained
from motet_models.rules.facts import masked
from motet_shared.languages import parse_pair
from motet_shared.meaning.comparison import MeaningComparer, analyse, compare
from motet_shared.nbest import NBest, Weights, weight_vector
from motet_shared.sentence import Sentence

MISMATCHES = "meaning-mismatches"


class _MismatchCounter:
    def __init__(self, pair: str, sentence: Sentence, nbest: NBest) -> None:
        comparer = MeaningComparer(*parse_pair(pair))
        source = comparer.source.separator.join(masked(sentence.tokens))
        self._source, self._rules = analyse(comparer.source, source), comparer.target
        self._nbest = replace(nbest, words=masked(words_as_trained(sentence, nbest)))

    def features(self, rows: Iterable[int]) -> list[int]:
        texts = (self._rules.separator.join(self._nbest.hypothesis(row)) for row in rows)
        return [-len(compare(self._source, analyse(self._rules, text))) for text in texts]


def meaning_mismatches(batch: BilingualBatch) -> Doubles:
    """Less 1 for each fact that is dropped or invented."""
    values = []
    for sentence, nbest in zip(batch.sentences, batch.lists, strict=True):
        counter = _MismatchCounter(batch.bundle.card.pair, sentence, nbest)
        values += counter.features(range(len(nbest)))
    return np.array(values, np.float64)


def ranked_with_mismatches(
    pair: str, sentence: Sentence, nbest: NBest, weights: Weights, keep: int
) -> NBest:
    """As `nbest.ranked`, for a list whose feature is still all 0 and has a positive weight.

    A mismatch only lowers a score, so a hypothesis is read only once it would be kept without any.
    """
    counter = _MismatchCounter(pair, sentence, nbest)
    nbest = replace(nbest, features=nbest.features.copy())
    column, is_read = nbest.features[:, nbest.names.index(MISMATCHES)], np.zeros(len(nbest), bool)
    vector, ahead = weight_vector(weights, nbest.names), keep
    while True:
        order = (-np.einsum("hf,f->h", nbest.features, vector)).argsort(kind="stable")
        if is_read[order[:keep]].all():
            return nbest.ranked(weights, keep)
        rows = order[:ahead][~is_read[order[:ahead]]]
        column[rows], is_read[rows] = counter.features(rows.tolist()), True
        ahead *= 2
