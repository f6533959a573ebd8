"""Word association features: how often linked words co-occur, compared with chance."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from motet_models.align.lexicon import Lexicon, build_lexicon, translation_probability
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, span_of
from motet_models.arrays.types import Doubles, frozen
from motet_models.rescore.linked import LinkedText
from motet_shared.nbest import UNLINKED


class Associations(NamedTuple):
    """Scores of the word pairs that a corpus links. A pair no commoner than chance has none."""

    hypergeometric: Lexicon
    """log(1 - log p), for the chance probability p of exactly so many co-occurrences."""
    information: Lexicon
    """Pointwise mutual information."""


def count_associations(text: LinkedText) -> Associations:
    is_linked = text.links != UNLINKED
    places = text.given.offsets[text.owners].repeat(text.words.lengths) + text.links
    keys = text.given.values[places[is_linked]].astype(np.int64) << 32
    pairs = np.unique(keys | text.words.values[is_linked])
    givens, words = (pairs >> 32).astype(np.int32), pairs.astype(np.int32)

    given_in, word_in = _occurrences(text.given.take(text.owners)), _occurrences(text.words)
    cooccurrences = (given_in.T @ word_in).tocsr()
    cooccurrences.sort_indices()
    both, total = cooccurrences[givens, words], len(text.owners)
    ones, others = given_in.sum(axis=0)[givens], word_in.sum(axis=0)[words]
    information = np.log(both * total / (ones * others))
    logprobs = _log_choose(ones, both) + _log_choose(total - ones, others - both)
    hypergeometric = np.log1p(_log_choose(total, others) - logprobs)
    kept = information > 0
    lexicons = (
        build_lexicon(givens[kept], words[kept], scores[kept].astype(np.float32))
        for scores in (hypergeometric, information)
    )
    return frozen(Associations(*lexicons))


def _occurrences(sentences: Ragged) -> csr_array:
    """1 where the sentence of a row holds the word of a column."""
    rows = sentences.owners
    shape = sentences.row_count, sentences.values.max() + 1
    return csr_array((np.ones(len(rows)), (rows, sentences.values)), shape).sign()


def _log_choose(count: Doubles | int, chosen: Doubles) -> Doubles:
    ways: Doubles = gammaln(count + 1) - gammaln(chosen + 1) - gammaln(count - chosen + 1)
    return ways


@kernel
def association_scores(model: Associations, text: LinkedText) -> Doubles:
    """Each score, summed over the links of a translation."""
    scores = np.zeros((len(text.owners), 2))
    for row, owner in enumerate(text.owners):
        start, end = span_of(text.words, row)
        for place in range(start, end):
            if text.links[place] != UNLINKED:
                given = text.given.values[text.given.offsets[owner] + text.links[place]]
                word = text.words.values[place]
                scores[row, 0] += translation_probability(model.hypergeometric, given, word)
                scores[row, 1] += translation_probability(model.information, given, word)
    return scores
