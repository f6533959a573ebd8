"""Translation pieces (Zhang et al. 2018): n-grams of the near matches' translations."""

import math

import numpy as np

from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.table import MISSING, lookup, new_table, set_default
from motet_models.arrays.types import Doubles, Floats, Ints, frozen
from motet_shared.memory import MemoryHints


def piece_scores(
    hints: MemoryHints, words: list[str], hypotheses: Ragged, weights: Doubles
) -> Doubles:
    """The score of each hypothesis, whose tokens index `words` as training text has them."""
    numbers = {word: at for at, word in enumerate(words)}
    own = np.array([numbers.get(word, -1) for word in hints.words], np.int32)
    # Two markers can stand for one placeholder.
    tokens = np.array([numbers[word] for word in words], np.int32)[hypotheses.values]
    texts = Ragged(tokens, hypotheses.offsets)
    return score_texts(*frozen((own[hints.tokens], hints.relevances.view(), texts, weights)))


@kernel
def score_texts(tokens: Ints, relevances: Floats, texts: Ragged, weights: Doubles) -> Doubles:
    """The sum over a text's n-grams of the root of their relevance, weighted by their order.

    An n-gram is as relevant as its least relevant word, each time that `tokens` have it.
    """
    orders = len(weights)
    numbers, totals, count = new_table(orders * len(tokens)), np.zeros(orders * len(tokens)), 0
    for start in range(len(tokens)):
        digest, relevance = 0, 1.0
        for place in range(start, min(start + orders, len(tokens))):
            digest = extend_hash(digest, tokens[place])
            relevance = min(relevance, relevances[place])
            number = set_default(numbers, digest, count)
            count += number == count
            totals[number] += relevance

    scores, counted = np.zeros(len(texts.offsets) - 1), np.full(count, -1)
    for row in range(len(scores)):
        text = row_of(texts, row)
        for start in range(len(text)):
            digest = 0
            for place in range(start, min(start + orders, len(text))):
                digest = extend_hash(digest, text[place])
                number = lookup(numbers, digest) if text[place] >= 0 else MISSING
                if number == MISSING:
                    break
                if counted[number] != row:  # or a text would gain by repeating itself
                    scores[row] += weights[place - start] * math.sqrt(totals[number])
                counted[number] = row
    return scores
