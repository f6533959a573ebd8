"""Target language models for rescoring: of a higher order, or over word classes."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Ints
from motet_models.lm.estimate import train_ngram_model
from motet_models.lm.model import NgramModel, score_sentences
from motet_models.rescore.linked import LinkedText


class RescoringModel(NamedTuple):
    symbols: Ints
    """The model's symbol for each word: its id, or its class."""
    ngrams: NgramModel


def train_language_model(
    sentences: Ragged, symbols: Ints, order: int, prune: bool = False
) -> RescoringModel:
    size = int(symbols.max()) + 1
    return RescoringModel(symbols, train_ngram_model(sentences.mapped(symbols), size, order, prune))


def language_logprobs(model: RescoringModel, text: LinkedText) -> Doubles:
    return sentence_logprobs(model, text.words)


def sentence_logprobs(model: RescoringModel, sentences: Ragged) -> Doubles:
    return score_sentences(model.ngrams, sentences.mapped(model.symbols)).astype(np.float64)
