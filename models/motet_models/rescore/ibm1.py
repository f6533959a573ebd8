"""IBM Model 1 scores of whole hypotheses, in both directions.

A pair of words is looked up once for each list, however many hypotheses hold it.
"""

import numpy as np

from motet_models.align.lexicon import NULL_WORD, Lexicon, translation_probability
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, row_of, span_of
from motet_models.arrays.types import Doubles, Longs
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.products import multiply


def ibm1_forward(batch: BilingualBatch) -> Doubles:
    """log p(hypothesis | source)."""
    lexicon = batch.bundle.load(FORWARD_LEXICON, Lexicon)
    return _forward(lexicon, batch.source_words, batch.target_words, batch.hypotheses, batch.bounds)


def ibm1_backward(batch: BilingualBatch) -> Doubles:
    """log p(source | hypothesis), which falls when a source word is left untranslated."""
    lexicon = batch.bundle.load(BACKWARD_LEXICON, Lexicon)
    return _backward(
        lexicon, batch.source_words, batch.target_words, batch.hypotheses, batch.bounds
    )


@kernel
def _forward(
    lexicon: Lexicon, sources: Ragged, targets: Ragged, hypotheses: Ragged, bounds: Longs
) -> Doubles:
    scores = np.zeros(bounds[-1])
    for owner in range(len(bounds) - 1):
        source, words = row_of(sources, owner), row_of(targets, owner)
        logprobs = np.zeros(len(words))
        for word in range(len(words)):
            total = translation_probability(lexicon, NULL_WORD, words[word])
            for given in source:
                total += translation_probability(lexicon, given, words[word])
            logprobs[word] = np.log(total / (len(source) + 1))
        for row in range(bounds[owner], bounds[owner + 1]):
            for place in range(hypotheses.offsets[row], hypotheses.offsets[row + 1]):
                scores[row] += logprobs[hypotheses.values[place]]
    return scores


@kernel
def _backward(
    lexicon: Lexicon, sources: Ragged, targets: Ragged, hypotheses: Ragged, bounds: Longs
) -> Doubles:
    scores = np.zeros(bounds[-1])
    for owner in range(len(bounds) - 1):
        source, words = row_of(sources, owner), row_of(targets, owner)
        null = len(words)
        probabilities = np.zeros((null + 1, len(source)))
        for word in range(null + 1):
            given = NULL_WORD if word == null else words[word]
            for position in range(len(source)):
                probability = translation_probability(lexicon, given, source[position])
                probabilities[word, position] = probability
        totals = np.zeros(len(source))
        for row in range(bounds[owner], bounds[owner + 1]):
            start, end = span_of(hypotheses, row)
            for position in range(len(source)):
                totals[position] = probabilities[null, position]
            for place in range(start, end):
                for position in range(len(source)):
                    totals[position] += probabilities[hypotheses.values[place], position]
            product, logs = 1.0, 0.0
            for total in totals:
                product, logs = multiply(product, logs, total / (end - start + 1))
            scores[row] = logs + np.log(product)
    return scores
