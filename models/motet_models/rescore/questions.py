"""Whether a sentence's wording agrees with its having a question mark, or having none.

The cue is the first word in English ("does"), and the last before the mark in Chinese ("吗").
Only older models have this part. Training now makes that of `question_types`.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Flags, Ints
from motet_models.arrays.vocabulary import BEGIN
from motet_models.rescore.linked import LinkedText

QUESTION_MARKS = frozenset("?？؟")


class QuestionModel(NamedTuple):
    is_mark: Flags
    opening_odds: Doubles
    """For each word, the log-odds of a question that it opens."""
    closing_odds: Doubles
    """What it adds to them as the last word but one."""


def question_logprobs(model: QuestionModel, text: LinkedText) -> Doubles:
    """The log-probability that a sentence so worded ends as it does: with the mark, or without."""
    openings, closings, marks = sentence_edges(text.words)
    odds = model.opening_odds[openings] + model.closing_odds[closings]
    logprobs: Doubles = -np.logaddexp(0, np.where(model.is_mark[marks], -odds, odds))
    return logprobs


def sentence_edges(sentences: Ragged) -> list[Ints]:
    """The first word, the last but one and the last. <s> stands in for any that is missing."""
    words = np.append(sentences.values, BEGIN)
    starts, ends = sentences.offsets[:-1], sentences.offsets[1:]
    return [
        words[np.where((starts <= places) & (places < ends), places, -1)]
        for places in (starts, ends - 2, ends - 1)
    ]
