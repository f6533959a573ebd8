"""A shallow parse of Chinese by parts of speech, for the phrases that English puts elsewhere."""

import re
from functools import lru_cache

import numpy as np

from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Flags, Ints
from motet_models.reorder.moves import Moves, is_punctuation
from motet_shared.symbols import placeholder

(
    OTHER,
    PUNCTUATION,
    QUESTION_WORD,
    PREPOSITION,
    TIME,
    PLACE,
    VERB,
    ADVERB,
    ADJECTIVE,
    NOUN,
    PRONOUN,
    NUMERAL,
    DE,
    PARTICLE,
    CONJUNCTION,
) = range(15)

NO_PHRASE, QUESTION_PHRASE, PREPOSITIONAL, TEMPORAL, SPATIAL, ATTRIBUTIVE, ADVERBIAL = range(7)
PHRASE_KINDS = 7

_QUESTION_WORD = re.compile("什么|[哪谁怎啥]|^.?几(?!乎)|多[少久大远长高]|[为如]何|何[时处]|干嘛")
_TIME_WORD = re.compile(r".*(时候|小时|分钟|[今明昨每整][天晚年早])|时|每.{1,2}|星期.?|[上下]?周.?")
_BY_WORD = {
    **dict.fromkeys("在给跟和与用比对向从把到为离", PREPOSITION),
    **dict.fromkeys(map(placeholder, ("time", "date")), TIME),
    placeholder("number"): NUMERAL,
    "的": DE,
    "地": ADVERB,
    "了": PARTICLE,
}
_BY_INITIAL = {
    letter: tag
    for letters, tag in (
        ("p", PREPOSITION),
        ("t", TIME),
        ("fs", PLACE),
        ("vliu", VERB),
        ("dz", ADVERB),
        ("ab", ADJECTIVE),
        ("njxe", NOUN),
        ("r", PRONOUN),
        ("mq", NUMERAL),
        ("y", PARTICLE),
        ("c", CONJUNCTION),
    )
    for letter in letters
}
"""By the first letter of the segmenter's tag."""
_LONGEST_QUESTION_PHRASE, _LONGEST_ADVERBIAL = 4, 2


@lru_cache(1 << 17)
def part_of_speech(token: str) -> int:
    import rjieba  # loads its dictionary

    if token in _BY_WORD:
        return _BY_WORD[token]
    if is_punctuation(token):
        return PUNCTUATION
    if _QUESTION_WORD.search(token):
        return QUESTION_WORD
    if _TIME_WORD.fullmatch(token):
        return TIME
    return _BY_INITIAL.get(rjieba.tag(token, False)[-1][1][:1], OTHER)


def phrases_ahead(tags: Ints, moves: Moves) -> Flags:
    """Whether each move's right run is a special question phrase, such as 什么 颜色 or 在 哪里."""
    is_short = moves.ends - moves.middles <= _LONGEST_QUESTION_PHRASE
    opening = np.minimum(moves.middles + 2, moves.ends)
    questions = offsets_of(tags == QUESTION_WORD)
    return np.asarray(is_short & (questions[opening] > questions[moves.middles]))


def phrases_back(tags: Ints, moves: Moves) -> Ints:
    """The kind of modifier that each move's left run is, if its right run could be the head."""
    first, last, head = tags[moves.starts], tags[moves.middles - 1], tags[moves.ends - 1]
    predicates = offsets_of((tags == VERB) | (tags == ADJECTIVE) | (tags == PREPOSITION))
    has_predicate = predicates[moves.ends] > predicates[moves.middles]
    is_short = moves.middles - moves.starts <= _LONGEST_ADVERBIAL
    kinds = {
        ATTRIBUTIVE: (last == DE) & (head != PARTICLE),
        PREPOSITIONAL: has_predicate & (first == PREPOSITION),
        TEMPORAL: has_predicate & ((last == TIME) | (first == TIME)),
        SPATIAL: last == PLACE,
        ADVERBIAL: has_predicate & is_short & ((last == ADVERB) | (last == ADJECTIVE)),
    }
    return np.select([*kinds.values()], [*kinds], NO_PHRASE).astype(np.int32)
