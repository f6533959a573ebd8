"""Classifies source sentences as statements, yes-no questions or wh-questions.

The translations give the labels, and two linear support vector machines learn them.
"""

from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags, Longs, frozen
from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_models.classify.features import summed_weights
from motet_models.classify.maxent import NO_FEATURE, MaxEnt, train_maxent

STATEMENT, QUESTION, WH_QUESTION = range(3)
SENTENCE_TYPES = "sentence-types"  # SentenceTypes

_QUESTION_MARKS = "? ？ ؟"
_QUESTION_WORDS = """
    what which who whom whose when where why how
    qué quién cuál cuándo dónde cómo cuánto  chi cosa quale quando dove come perché quanto
    什 哪 谁 怎 几  何 誰 どこ いつ なぜ  ماذا أين متى كيف لماذا
"""
_MOST_WORDS = 40


class SentenceTypes(NamedTuple):
    is_question: MaxEnt
    has_question_word: MaxEnt


def train_sentence_types(corpus: AlignedCorpus, target_words: Vocabulary) -> SentenceTypes:
    def holds_any(words: str) -> Flags:
        is_listed = np.isin(corpus.target.values, [*{*target_words.ids(words.split())} - {UNKNOWN}])
        return np.logical_or.reduceat(is_listed, corpus.target.offsets[:-1])

    keys, asks = _bags(corpus.source), holds_any(_QUESTION_MARKS)
    return SentenceTypes(
        train_maxent(keys, asks, hinge=True),
        train_maxent(keys[asks], holds_any(_QUESTION_WORDS)[asks], hinge=True),
    )


def classify(types: SentenceTypes, text: Ragged) -> Longs:
    keys = _bags(text)
    asks, has_word = (summed_weights(model, keys) + model.bias > 0 for model in types)
    return np.where(asks, np.where(has_word, WH_QUESTION, QUESTION), STATEMENT)


def _bags(text: Ragged) -> Longs:
    """The last words of each sentence, where questions show, as keys."""
    places = text.offsets[1:, None] - np.arange(1, _MOST_WORDS + 1)
    words = np.append(text.values, NO_FEATURE).astype(np.int64)
    return frozen(words[np.where(places >= text.offsets[:-1, None], places, -1)])
