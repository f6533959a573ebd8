"""Extracts phrase pairs from near matches, for the spans that they share with a sentence.

As in Callison-Burch et al. (2005), it happens at translation time. Links are soft, so each phrase
pair has a confidence. Spans are compared by their characters, so segmentation does not matter.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.bits import digest_of, extend_hash, wrapping
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, row_of, span_of
from motet_models.arrays.table import MISSING, Table, lookup, new_table, set_default
from motet_models.arrays.types import Doubles, Floats, Ints, Longs, Records, record_type
from motet_models.memory.alignment import LINKED, Lexicons, link_strengths
from motet_shared.nbest import UNLINKED

LONGEST_SOURCE = 7
BARRED = -2
"""The given link of a target word that no option may have, such as a number from elsewhere."""

_LONGEST_TARGET = 16
_MOST_OPTIONS = 512
_DOUBT = 0.08
"""A link strength that counts for as much as no link."""
_LEAST_CONFIDENCE = 0.03
_LOOSE_WORD = 0.5
"""The confidence that is left when an option takes in an unlinked word at its edge."""
_MOST_LOOSE_BEFORE, _MOST_LOOSE_AFTER = 2, 1
_SPACE, _BASE = 32, 1_000_003

OPTION = record_type(
    start=np.int32,
    end=np.int32,
    target_start=np.int32,
    target_end=np.int32,
    count=np.float32,  # the sum of its occurrences' confidences
    source_count=np.float32,  # how often the near matches have its source
    confidence=np.float32,  # the highest of any occurrence
    similarity=np.float32,  # of the nearest match that has it
)


class Matches(NamedTuple):
    """A sentence and its near matches. The sentence is row 0 of `sources`, and has no target."""

    text: NDArray[np.uint8]
    """Every source token in UTF-8, each with a space after it."""
    is_spaced: bool
    sources: Ragged
    targets: Ragged
    """With one more word after each row."""
    words: Ints
    """For each target token, a number that only equal words share."""
    given: Ints
    """For each target token, a link that is certain, UNLINKED or BARRED."""


class Extracted(NamedTuple):
    options: Records
    links: NDArray[np.int16]
    """A row for each option, with a link for each of its words."""
    similarities: Floats
    """For each target token, that of its match to the sentence."""
    shares: Floats
    """For each target token, how much of its links goes to words that the sentence has too."""


class _Spelling(NamedTuple):
    """Running totals over the source tokens, from which any span's hash and length follow."""

    hashes: Longs
    powers: Longs
    offsets: Longs


@kernel
def extract(lexicons: Lexicons, matches: Matches) -> Extracted:
    spelling, length = _spell(matches), matches.sources.offsets[1]
    wanted = new_table(length * LONGEST_SOURCE)
    for start in range(length):
        for end in range(start + 1, min(start + LONGEST_SOURCE, length) + 1):
            set_default(wanted, _hash(spelling, start, end), start * (length + 1) + end)

    size = len(matches.words)
    found = Extracted(
        np.zeros(_MOST_OPTIONS, OPTION),
        np.empty((_MOST_OPTIONS, _LONGEST_TARGET), np.int16),
        np.zeros(size, np.float32),
        np.zeros(size, np.float32),
    )
    numbers, source_counts, count = new_table(_MOST_OPTIONS), np.zeros((length + 1) ** 2), 0
    for row in range(1, len(matches.sources.offsets) - 1):
        first, last = span_of(matches.sources, row)
        base, stop = span_of(matches.targets, row)
        target, given = matches.targets.values[base : stop - 1], matches.given[base : stop - 1]
        strengths = link_strengths(lexicons, row_of(matches.sources, row), target, given)
        blocks = _shared_spans(spelling, wanted, first, last)
        _weigh_targets(strengths, blocks, length, found, base)
        for start, end, place in blocks:
            source_counts[place] += 1
            own = divmod(place, length + 1)
            for low, high, confidence in _translations(strengths, given, start, end):
                key = extend_hash(digest_of(matches.words[base + low : base + high]), place)
                if count == _MOST_OPTIONS and lookup(numbers, key) == MISSING:
                    continue
                number = set_default(numbers, key, count)
                option, count = found.options[number], count + (number == count)
                option.count += confidence
                option.similarity = max(option.similarity, found.similarities[base])
                if confidence > option.confidence:
                    option.start, option.end, option.confidence = own[0], own[1], confidence
                    option.target_start, option.target_end = base + low, base + high
                    for word in range(low, high):
                        link = _link(strengths[word], given[word], start, end)
                        moved = _moved(spelling, first + start, link, own[0])
                        found.links[number, word - low] = moved
    for option in found.options[:count]:
        option.source_count = source_counts[option.start * (length + 1) + option.end]
    return Extracted(found.options[:count], found.links[:count], found.similarities, found.shares)


@kernel
def _spell(matches: Matches) -> _Spelling:
    size = len(matches.sources.values) + 1
    hashes, offsets = np.zeros(size, np.int64), np.zeros(size, np.int64)
    powers = np.ones(len(matches.text) + 1, np.int64)
    token = digest = length = 0
    for byte in matches.text:
        if byte != _SPACE or matches.is_spaced:
            digest, length = wrapping(digest, _BASE, byte), length + 1
            powers[length] = wrapping(powers[length - 1], _BASE, 0)
        if byte == _SPACE:
            token += 1
            hashes[token], offsets[token] = digest, length
    return _Spelling(hashes, powers, offsets)


@inline
def _hash(spelling: _Spelling, start: int, end: int) -> int:
    power = spelling.powers[spelling.offsets[end] - spelling.offsets[start]]
    shifted = wrapping(spelling.hashes[start], power, 0)
    return extend_hash(0, wrapping(shifted, -1, spelling.hashes[end]))


@kernel
def _shared_spans(
    spelling: _Spelling, wanted: Table, first: int, last: int
) -> list[tuple[int, int, int]]:
    """The start and end of each span of a match that the sentence has, and its place there."""
    spans = []
    for start in range(first, last):
        for end in range(start + 1, min(start + LONGEST_SOURCE, last) + 1):
            place = lookup(wanted, _hash(spelling, start, end))
            if place != MISSING:
                spans.append((start - first, end - first, place))
    return spans


@kernel
def _weigh_targets(
    strengths: Doubles, spans: list[tuple[int, int, int]], length: int, found: Extracted, base: int
) -> None:
    """Similarity is Dice's coefficient, where a word counts for more in a longer shared span."""
    own, other = np.zeros(length), np.zeros(strengths.shape[1])
    for start, end, place in spans:
        worth = 1 - 0.5 ** (end - start)
        for word in range(start, end):
            other[word] = max(other[word], worth)
        own_start, own_end = divmod(place, length + 1)
        for word in range(own_start, own_end):
            own[word] = max(own[word], worth)
    similarity = (own.sum() + other.sum()) / (len(own) + len(other))
    for word, links in enumerate(strengths):
        shared = total = _DOUBT
        for link, strength in enumerate(links):
            shared, total = shared + strength * (other[link] > 0), total + strength
        found.similarities[base + word], found.shares[base + word] = similarity, shared / total


@kernel
def _translations(
    strengths: Doubles, given: Ints, start: int, end: int
) -> list[tuple[int, int, float]]:
    """The target spans that could translate a source span, each with a confidence."""
    odds = np.empty(len(given))
    low = high = run_start = 0
    best = run = possible = 0.0
    for word, links in enumerate(strengths):
        inside = links[start:end].sum()
        odds[word] = math.log((inside + _DOUBT) / (links.sum() - inside + _DOUBT))
        possible += max(odds[word], 0.0)
        if run <= 0:
            run, run_start = 0.0, word
        run += odds[word] - (0.2 if abs(odds[word]) < 0.7 else 0.0)
        if run > best:
            best, low, high = run, run_start, word + 1
    confidence = math.exp(odds[low:high].sum() - possible)
    for link in range(start, end):  # a source word that nothing translates may have been lost
        confidence *= min(1.0, 0.5 + strengths[low:high, link].sum())

    spans = []
    for first in range(low, max(low - _MOST_LOOSE_BEFORE, 0) - 1, -1):
        if first < low and odds[first] < -1:
            break
        for last in range(high, min(high + _MOST_LOOSE_AFTER, len(given)) + 1):
            if last > high and odds[last - 1] < -1:
                break
            left = confidence * _LOOSE_WORD ** (low - first + last - high)
            is_usable = low < high and last - first <= _LONGEST_TARGET and left > _LEAST_CONFIDENCE
            if is_usable and _keeps_given(given, first, last, start, end):
                spans.append((first, last, left))
    return spans


@inline
def _keeps_given(given: Ints, first: int, last: int, start: int, end: int) -> bool:
    """Whether each certain link is wholly inside or outside, and no word inside is barred."""
    for word, link in enumerate(given):
        if link != UNLINKED and (first <= word < last) != (start <= link < end):
            return False
    return True


@inline
def _link(strengths: Doubles, given: int, start: int, end: int) -> int:
    """A target word's link within a source span, counted from its start."""
    best, strongest = UNLINKED, LINKED
    for link in range(start, end):
        if strengths[link] > strongest:
            best, strongest = link - start, strengths[link]
    return given - start if given >= 0 else best


@inline
def _moved(spelling: _Spelling, start: int, link: int, own_start: int) -> int:
    """The link as one to the sentence's span, whose tokens may be cut differently."""
    if link == UNLINKED:
        return UNLINKED
    offset = spelling.offsets[own_start] + spelling.offsets[start + link] - spelling.offsets[start]
    moved = 0
    while spelling.offsets[own_start + moved + 1] <= offset:
        moved += 1
    return moved
