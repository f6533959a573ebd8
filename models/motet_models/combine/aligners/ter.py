"""Translation edit rate (Snover et al. 2006): greedy shifts of phrases, then edit distance.

Limits and ties follow Tercom as sacreBLEU has it, so that both count the same edits.
"""

import math
from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Ints
from motet_shared.nbest import UNLINKED

_LONGEST_SHIFT = 10
_FARTHEST_SHIFT = 50
_MOST_TRIALS = 1000
_BAND = 25
_UNREACHABLE = 1 << 29


class _Pair(NamedTuple):
    """A hypothesis as shifted so far, and its cheapest edits to the reference."""

    words: Ints
    reference: Ints
    costs: Ints
    """The edit distance between each prefix of the words and each prefix of the reference."""
    links: Ints
    reach: Ints
    """For each word of the reference, the last word of the hypothesis that is not after it."""


class _Shift(NamedTuple):
    """Of two shifts, the greater is better: by gain, then the longer, then the earlier."""

    gain: int
    length: int
    minus_start: int
    minus_target: int


@kernel
def ter_links(hypotheses: Ragged, backbone: Ints) -> Ints:
    words, offsets = hypotheses
    links = np.empty(len(words), np.int32)
    for row in range(len(offsets) - 1):
        start, end = offsets[row], offsets[row + 1]
        count_edits(words[start:end], backbone, links[start:end])
    return links


@kernel
def count_edits(hypothesis: Ints, reference: Ints, links: Ints) -> int:
    """The number of edits. Writes the reference position that each word aligns to in `links`."""
    length = len(hypothesis)
    shape = (length + 1, len(reference) + 1)
    words, spare, origins = np.empty_like(links), np.empty_like(links), np.empty_like(links)
    costs, trial = np.full(shape, _UNREACHABLE, np.int32), np.full(shape, _UNREACHABLE, np.int32)
    pair = _Pair(words, reference, costs, np.empty_like(links), np.empty(len(reference), np.int32))
    for position in range(length):
        words[position], origins[position] = hypothesis[position], position
    for position in range(len(reference) + 1):
        costs[0, position] = position

    shifts = trials = 0
    while True:
        distance = _edit_distance(words, reference, costs, 0)
        _trace_edits(pair)
        best, trials = _best_shift(pair, spare, trial, trials)
        if best.gain <= 0 or trials >= _MOST_TRIALS:
            break
        shifts += 1
        for values in (words, origins):
            _move(values, -best.minus_start, best.length, -best.minus_target, spare)
            for position in range(length):
                values[position] = spare[position]
    for position in range(length):
        links[origins[position]] = pair.links[position]
    return shifts + distance


@routine
def _edit_distance(words: Ints, reference: Ints, costs: Ints, done: int) -> int:
    """Fills the rows of `costs` after `done`, within a band around the diagonal."""
    ratio = len(reference) / max(len(words), 1)
    band = math.ceil(ratio / 2 + _BAND) if ratio / 2 > _BAND else _BAND
    for row in range(done + 1, len(words) + 1):
        middle, word = math.floor(row * ratio), words[row - 1]
        last = len(reference) if row == len(words) else min(middle + band - 1, len(reference))
        if middle <= band:
            costs[row, 0] = costs[row - 1, 0] + 1
        first = max(middle - band, 1)
        cost = costs[row, first - 1] + 0
        for column in range(first, last + 1):
            replaced = costs[row - 1, column - 1] + (word != reference[column - 1])
            cost = min(min(replaced, costs[row - 1, column] + 1), cost + 1)
            costs[row, column] = cost
    distance: int = costs[len(words), len(reference)]
    return distance


@inline
def _trace_edits(pair: _Pair) -> None:
    words, reference, costs, links, reach = pair
    row, column = len(words), len(reference)
    while row or column:
        cost = costs[row, column]
        can_replace = row > 0 and column > 0
        differs = can_replace and words[row - 1] != reference[column - 1]
        if can_replace and cost == costs[row - 1, column - 1] + differs:
            row, column = row - 1, column - 1
            links[row], reach[column] = column, row
        elif row > 0 and cost == costs[row - 1, column] + 1:
            row -= 1
            links[row] = UNLINKED
        else:
            column -= 1
            reach[column] = row - 1


@inline
def _best_shift(pair: _Pair, shifted: Ints, costs: Ints, trials: int) -> tuple[_Shift, int]:
    """Tries each phrase that the reference has elsewhere, unless it is right at either place."""
    words, reference, _, links, reach = pair
    best = _Shift(0, 0, 0, 0)
    for start in range(len(words)):
        nearest = max(start - _FARTHEST_SHIFT, 0)
        for match in range(nearest, min(start + _FARTHEST_SHIFT + 1, len(reference))):
            is_wrong = is_wanted = False
            for extra in range(min(_LONGEST_SHIFT, len(words) - start, len(reference) - match)):
                word, link = words[start + extra], links[start + extra]
                holder = reach[match + extra]
                if word != reference[match + extra]:
                    break
                is_wrong |= link == UNLINKED or reference[link] != word
                is_wanted |= holder < 0 or links[holder] != match + extra or words[holder] != word
                if not (is_wrong and is_wanted) or start <= reach[match] <= start + extra:
                    continue
                tried = -1
                for before in range(match - 1, match + extra + 1):
                    target = reach[before] + 1 if before >= 0 else 0
                    if target != tried:
                        gain = _gain(pair, start, extra + 1, target, shifted, costs)
                        shift = _Shift(gain, extra + 1, -start, -target)
                        best = shift if shift > best else best
                        tried, trials = target, trials + 1
                if trials >= _MOST_TRIALS:
                    return best, trials
    return best, trials


@inline
def _gain(pair: _Pair, start: int, length: int, target: int, shifted: Ints, costs: Ints) -> int:
    _move(pair.words, start, length, target, shifted)
    unchanged = min(start, target)
    for column in range(costs.shape[1]):
        costs[unchanged, column] = pair.costs[unchanged, column]
    gain: int = pair.costs[-1, -1] - _edit_distance(shifted, pair.reference, costs, unchanged)
    return gain


@routine
def _move(values: Ints, start: int, length: int, target: int, moved: Ints) -> None:
    """Writes the values with a stretch of them put before `target`."""
    new_start = target - length if target > start + length else min(target, len(values) - length)
    for position in range(len(values)):
        if new_start <= position < new_start + length:
            moved[position] = values[start + position - new_start]
        else:
            other = position if position < new_start else position - length
            moved[position] = values[other if other < start else other + length]
