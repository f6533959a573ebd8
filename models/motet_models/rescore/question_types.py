"""Whether a hypothesis opens and ends as translations of its source's type of question do."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Floats, Longs, frozen
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.questions import QUESTION_MARKS, sentence_edges
from motet_shared.languages import parse_pair
from motet_shared.meaning.english import EnglishRules
from motet_shared.meaning.facts import POLAR

QUESTION_TYPE = "question-type"
TYPES = NO_QUESTION, WH, YES_NO, ALTERNATIVE = range(4)

_PRIOR = 2.0
_ENGLISH = EnglishRules()
_ENGLISH_CHOICE = re.compile(r" or (?!not\b|some|any)[^,]{0,200}$")
# The first of these that is found decides.
_CHINESE_CUES = (
    (re.compile("(?<!干)[吗吧]$"), YES_NO),
    (re.compile("还是"), ALTERNATIVE),
    (re.compile(r"(.)[不没]\1|是否"), YES_NO),
    (
        re.compile("什么|[哪谁啥几咋]|怎[么样]|多[少久长远大高重]|[如为]何|何[时处]|干[嘛吗]|呢$"),
        WH,
    ),
)


class QuestionTypeModel(NamedTuple):
    associations: Floats
    """For each edge of a sentence, type and word: the word's mutual information with the type."""


def question_type(language: str, tokens: Sequence[str]) -> int:
    """In a language without rules, every question counts as one for yes or no."""
    if not tokens or tokens[-1] not in QUESTION_MARKS:
        return NO_QUESTION
    if language == "zh":
        text = "".join(tokens[:-1])
        return next((kind for cue, kind in _CHINESE_CUES if cue.search(text)), YES_NO)
    if language == "en":
        text = _ENGLISH.plain(" ".join(tokens))
        if not _ENGLISH.allows(text, POLAR):
            return WH
        if _ENGLISH_CHOICE.search(text):
            return ALTERNATIVE
    return YES_NO


def learn_question_types(
    language: str, sources: Sequence[Sequence[str]], targets: Ragged, target_words: int
) -> QuestionTypeModel:
    types = _types(language, sources)
    shares = (np.bincount(types, minlength=len(TYPES)) + 1)[:, None] / (len(types) + len(TYPES))
    counts = np.zeros((3, len(TYPES), target_words))
    for edge, words in enumerate(sentence_edges(targets)):
        np.add.at(counts[edge], (types, words), 1)
    given_word = (counts + _PRIOR * shares) / (counts.sum(axis=1, keepdims=True) + _PRIOR)
    return frozen(QuestionTypeModel(np.log(given_word / shares).astype(np.float32)))


def question_type_scores(batch: BilingualBatch) -> Doubles:
    """Summed over the opening word, the final particle and the final mark."""
    model = batch.bundle.load(QUESTION_TYPE, QuestionTypeModel)
    language, _ = parse_pair(batch.bundle.card.pair)
    types = _types(language, [sentence.tokens for sentence in batch.sentences])[batch.owners]
    edges = enumerate(sentence_edges(batch.variants.forward.words))
    scores: Doubles = np.sum([model.associations[at, types, words] for at, words in edges], axis=0)
    return scores


def _types(language: str, sentences: Sequence[Sequence[str]]) -> Longs:
    return np.array([question_type(language, tokens) for tokens in sentences], np.int64)
