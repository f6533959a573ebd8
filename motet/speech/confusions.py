"""The words that one recogniser is known to mistake for others."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.speech.line import TranscriptLine
from motet_models.speech.repair import Confusion
from motet_models.speech.rules import SpeechRules

LONGEST_CONFUSION = 3

Mistake = tuple[tuple[str, ...], tuple[str, ...]]
"""Misrecognised words, and what was really said."""


class Transcript(NamedTuple):
    line: TranscriptLine
    said: list[str]


def mistakes(transcript: Transcript, longest: int = LONGEST_CONFUSION) -> Iterator[Mistake]:
    heard, said = transcript.line.words, transcript.said
    heard_from = said_from = 0
    for heard_to, said_to, size in Levenshtein.editops(heard, said).as_matching_blocks():
        wrong, right = heard[heard_from:heard_to], said[said_from:said_to]
        if 0 < len(wrong) <= longest and len(right) <= longest:
            yield tuple(wrong), tuple(right)
        heard_from, said_from = heard_to + size, said_to + size


def count_confusions(
    made: Iterable[Mistake],
    transcripts: Sequence[Transcript],
    known: Vocabulary,
    rules: SpeechRules,
) -> tuple[Confusion, ...]:
    """The mistakes that were made twice or more, and those that produced an unknown word."""
    occurrences = Counter(
        tuple(said[start : start + length])
        for _, said in transcripts
        for length in range(LONGEST_CONFUSION + 1)
        for start in range(len(said) - length + 1)
    )
    return tuple(
        Confusion(heard, said, math.log((occurrences[said] + 1) / count))
        for (heard, said), count in sorted(Counter(made).items())
        if all(word in known for word in said)
        and rules.negations.isdisjoint(said)
        and (count > 1 or (said and not all(word in known for word in heard)))
    )
