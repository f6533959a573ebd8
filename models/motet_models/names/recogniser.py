"""Finds Chinese names by a conditional random field over characters.

Besides the characters, it sees lists of surnames, of the characters of given and foreign names,
and of heads, and how the segmenter cuts and tags the text.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Doubles, Ints
from motet_models.names.labels import LabelledText, Name
from motet_models.names.lexicon import KINDS, ORGANISATION_HEADS, PLACE_HEADS, TRANSLITERATING
from motet_models.speech.crf import Crf, train_crf
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.languages.surnames import CHINESE_SURNAMES, GIVEN_NAME_CHARACTERS

_OUTSIDE = 0
"""The other labels are the beginning and the inside of each kind in turn."""
_LABELS = 1 + 2 * len(KINDS)
_FEATURES = 1 << 17
_PASSES = 3
_LISTS = (
    [name[0] for name in CHINESE_SURNAMES],
    GIVEN_NAME_CHARACTERS,
    TRANSLITERATING,
    [head[-1] for head in PLACE_HEADS],
    [head[-1] for head in ORGANISATION_HEADS],
)
_CHARACTER, _LISTED, _TAG, _GUESS, _NOTHING = range(5)
"""What is known of a character. Its tag is that of its dictionary word, with its place in it.

Its guess is the same where the segmenter may also form new words.
"""
_REACH = 2
_TEMPLATES = np.array(
    [
        *((_CHARACTER, at, _NOTHING, 0) for at in range(-2, 3)),
        *((_CHARACTER, at, _CHARACTER, at + 1) for at in range(-2, 2)),
        *((row, at, _NOTHING, 0) for row in (_TAG, _GUESS) for at in (-1, 0, 1)),
        *((_LISTED, 0, _LISTED, at) for at in (-2, -1, 1, 2)),
        (_LISTED, 0, _GUESS, 0),
        (_TAG, 0, _GUESS, 0),
        (_CHARACTER, -1, _GUESS, 0),
        (_CHARACTER, 1, _GUESS, 0),
    ]
).T
"""Each feature is a pair of (what is known, at which offset)."""
_SALTS = np.arange(1, _TEMPLATES.shape[1] + 1) * 0x2545_F491


class Recognised(NamedTuple):
    names: list[Name]
    chances: Doubles
    """For each character, the probability that it is in a name."""


class NameRecogniser(NamedTuple):
    crf: Crf

    @classmethod
    def train(cls, examples: Sequence[LabelledText]) -> Self:
        features = np.concatenate([_features(each.text) for each in examples])
        labels = np.concatenate([*map(_labels, examples)])
        offsets = offsets_of([len(each.text) for each in examples])
        return cls(train_crf(features, labels, offsets, (_FEATURES, _LABELS), _PASSES))

    def recognise(self, text: str) -> Recognised:
        marginals = self.crf.marginals(_features(text))
        chances = 1 - marginals[:, _OUTSIDE]
        return Recognised([*_names(marginals)] if chances.max() > 0.5 else [], chances)


def _names(marginals: Doubles) -> Iterator[Name]:
    """The runs of likely characters, cut where a name likely begins, each of its likeliest kind."""
    begins, insides = marginals[:, 1::2], marginals[:, 2::2]
    numbers = (begins.sum(axis=1) > insides.sum(axis=1)).cumsum() + 1
    numbers[marginals[:, _OUTSIDE] >= 0.5] = 0
    start = 0
    for number, run in groupby(numbers.tolist()):
        end = start + len([*run])
        if number and end - start > 1:
            yield Name(start, end, KINDS[(begins + insides)[start:end].sum(axis=0).argmax()])
        start = end


def _labels(example: LabelledText) -> Ints:
    labels = np.full(len(example.text), _OUTSIDE, np.int32)
    for start, end, kind in example.names:
        labels[start] = 1 + 2 * KINDS.index(kind)
        labels[start + 1 : end] = labels[start] + 1
    return labels


def _features(text: str) -> Ints:
    stop_if_cancelled()
    known = np.zeros((_NOTHING + 1, len(text) + 2 * _REACH), np.int64)
    own = known[:, _REACH:-_REACH]
    own[_CHARACTER] = [*map(ord, text)]
    own[_LISTED] = _list_bits().take(own[_CHARACTER], mode="clip")
    own[_TAG], own[_GUESS] = _tags(text, False), _tags(text, True)
    places = np.arange(_REACH, _REACH + len(text))[:, None]
    first, second = (known[rows, places + at] for rows, at in (_TEMPLATES[:2], _TEMPLATES[2:]))
    mixed = (first * 0x9E37_79B1 + second * 0x85EB_CA6B + _SALTS) % (2**31 - 1)
    features: Ints = (mixed % _FEATURES).astype(np.int32)
    return features


def _tags(text: str, forms_words: bool) -> list[int]:
    import rjieba

    tagged = rjieba.tag(text, forms_words)
    return [value for word, tag in tagged for value in _tag_values(tag, len(word))]


@cache
def _tag_values(tag: str, length: int) -> tuple[int, ...]:
    places = "S" if length == 1 else f"B{'M' * (length - 2)}E"
    return tuple(crc32(f"{tag}{place}{min(length, 4)}".encode()) >> 12 for place in places)


@cache
def _list_bits() -> Ints:
    """For each code point up to the last Han character and one more, a bit for each list."""
    bits = np.zeros(ord("鿿") + 2, np.int32)
    for bit, characters in enumerate(("".join(map(chr, range(0x3400, 0xA000))), *_LISTS)):
        bits[[*map(ord, characters)]] |= 1 << bit
    return bits
