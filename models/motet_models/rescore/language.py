"""N-gram models of the target that see farther than a decoder's, or in other terms."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import NgramModel, build_model, score_sentences
from motet_models.rescore.linked import Linked


class LanguageModel(NamedTuple):
    symbols: Ints
    """What the n-grams see of each word: its id, or its class."""
    ngrams: NgramModel


def train_language_model(sentences: Ragged, symbols: Ints, order: int) -> LanguageModel:
    ngrams = estimate_ngrams(_spelled(sentences, symbols), int(symbols.max()) + 1, order)
    return LanguageModel(symbols, build_model(ngrams))


def language_logprobs(model: LanguageModel, text: Linked) -> Doubles:
    return sentence_logprobs(model, text.words)


def sentence_logprobs(model: LanguageModel, sentences: Ragged) -> Doubles:
    return score_sentences(model.ngrams, _spelled(sentences, model.symbols)).astype(np.float64)


def _spelled(sentences: Ragged, symbols: Ints) -> Ragged:
    return frozen(Ragged(symbols.take(sentences.values), sentences.offsets))
