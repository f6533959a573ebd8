"""Whether a whole hypothesis keeps its source's negations, numbers, currencies and key terms.

A rule sees only its own words, and a network or an expansion splices hypotheses anywhere.
"""

from itertools import pairwise

import numpy as np

from motet_models.arrays.types import Doubles
from motet_models.rescore.bilingual import BilingualBatch, words_as_trained
from motet_models.rules.facts import masked
from motet_shared.languages import parse_pair
from motet_shared.meaning.comparison import MeaningComparer, analyse, compare

MISMATCHES = "meaning-mismatches"


def meaning_mismatches(batch: BilingualBatch) -> Doubles:
    """Less 1 for each fact that is dropped or invented."""
    comparer, counts = MeaningComparer(*parse_pair(batch.bundle.card.pair)), []
    for sentence, nbest in zip(batch.sentences, batch.lists, strict=True):
        source = analyse(comparer.source, comparer.source.separator.join(masked(sentence.tokens)))
        words = masked(words_as_trained(sentence, nbest))
        tokens = [words[token] for token in nbest.tokens.tolist()]
        for start, end in pairwise(nbest.offsets.tolist()):
            target = analyse(comparer.target, comparer.target.separator.join(tokens[start:end]))
            counts.append(len(compare(source, target)))
    return -np.array(counts, np.float64)
