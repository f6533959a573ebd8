"""Overlap with the translations of a sentence's near matches in a memory."""

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles
from motet_models.memory.pieces import piece_scores
from motet_models.rescore.bilingual import words_as_trained
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence


def favour_memory(sentence: Sentence, nbest: NBest, weights: Doubles, keep: int | None) -> NBest:
    """The best of a list, once each score has the hypothesis's overlap added to it."""
    if not sentence.memory:
        return nbest.head(keep or len(nbest))
    hypotheses = Ragged(nbest.tokens, nbest.offsets.astype(np.int64))
    words = words_as_trained(sentence, nbest)
    scores = nbest.scores + piece_scores(sentence.memory, words, hypotheses, weights)
    return nbest.with_scores(scores).take((-scores).argsort(kind="stable")[:keep])
