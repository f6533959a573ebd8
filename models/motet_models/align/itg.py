"""The best set of links that an inversion transduction grammar can derive (Wu 1997).

Each link has a gain. Leaves are blocks of one word against a few (Haghighi et al. 2009), and any
word may stay unlinked. The chart keeps a beam of target spans for each source span.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.types import Flags, Floats, Ints, Longs, Records, record_type

MAX_BLOCK = 4
INVERSION_COST = 0.05
BEAM = 5

_Span = tuple[int, int]
_Origin = tuple[int, int, int]  # where an item splits, and its halves' places in their beams
_LEAF = -1
_FAR = np.iinfo(np.int32).max
_ITEM = record_type(
    score=np.float32,
    priority=np.float32,  # the score, less what its target words could gain outside its source span
    low=np.int32,  # its target span. Without links it is (_FAR, 0), which fits beside any other
    high=np.int32,
    split=np.int32,
    left=np.int32,
    right=np.int32,
)


class _Chart(NamedTuple):
    items: Records
    """By start, end and place in the beam."""
    counts: Ints
    outside: Floats
    """For the span being filled, what the target words before each position could gain outside."""


@kernel
def itg_links(source_lengths: Longs, target_lengths: Longs, gains: Floats, beam: int) -> Flags:
    """The best links. `gains` holds one matrix after another, with a row per source word."""
    links, first = np.zeros(len(gains), np.bool_), 0
    for sentence in range(len(source_lengths)):
        rows, columns = source_lengths[sentence], target_lengths[sentence]
        last = first + rows * columns
        chart = _Chart(
            np.empty((rows, rows + 1, beam), _ITEM),
            np.zeros((rows, rows + 1), np.int32),
            np.zeros(columns + 1, np.float32),
        )
        matrix = gains[first:last].reshape(rows, columns)
        for width in range(1, rows + 1):
            for start in range(rows - width + 1):
                _estimate_outside(matrix, start, start + width, chart.outside)
                _add_leaves(chart, matrix, start, start + width)
                _add_merges(chart, start, start + width)
        if rows and chart.counts[0, rows]:
            _read_best(chart, matrix, links[first:last])
        first = last
    return links


@routine
def _estimate_outside(gains: Floats, start: int, end: int, outside: Floats) -> None:
    for column in range(gains.shape[1]):
        best = 0.0
        for row in range(gains.shape[0]):
            if row < start or row >= end:
                best = max(best, gains[row, column])
        outside[column + 1] = outside[column] + best


@routine
def _add_leaves(chart: _Chart, gains: Floats, start: int, end: int) -> None:
    """Adds a span's blocks. Each links its cells with a gain, which include both its ends."""
    if end - start == 1:
        _add_item(chart, (start, end), 0.0, (_FAR, 0), (_LEAF, 0, 0))
    if end - start > MAX_BLOCK:
        return
    columns, widest = gains.shape[1], MAX_BLOCK if end - start == 1 else 1
    for low in range(columns):
        if gains[start, low] > 0:
            score = 0.0
            for high in range(low + 1, min(low + widest, columns) + 1):
                for row in range(start, end):
                    score += max(gains[row, high - 1], 0.0)
                if gains[end - 1, high - 1] > 0:
                    _add_item(chart, (start, end), score, (low, high), (_LEAF, 0, 0))


@routine
def _add_merges(chart: _Chart, start: int, end: int) -> None:
    for split in range(start + 1, end):
        for left in range(chart.counts[start, split]):
            for right in range(chart.counts[split, end]):
                one, other = chart.items[start, split, left], chart.items[split, end, right]
                is_straight = one.high <= other.low
                if is_straight or other.high <= one.low:
                    score = one.score + other.score - (0.0 if is_straight else INVERSION_COST)
                    low, high = min(one.low, other.low), max(one.high, other.high)
                    _add_item(chart, (start, end), score, (low, high), (split, left, right))


@inline
def _add_item(chart: _Chart, source: _Span, score: float, target: _Span, origin: _Origin) -> None:
    """Adds an item. It may replace one with its target span or, in a full beam, the worst."""
    low, high = target
    priority = score - (chart.outside[high] - chart.outside[min(low, high)])
    items, count = chart.items[source], chart.counts[source]
    replaced = count if count < len(items) else 0
    for place in range(count):
        if items[place].low == low and items[place].high == high:
            replaced = place
            break
        if count == len(items) and items[place].priority < items[replaced].priority:
            replaced = place
    if replaced == count or priority > items[replaced].priority:
        item = items[replaced]
        item.score, item.priority, item.low, item.high = score, priority, low, high
        item.split, item.left, item.right = origin
        chart.counts[source] = max(count, replaced + 1)


@kernel
def _read_best(chart: _Chart, gains: Floats, links: Flags) -> None:
    rows, columns = gains.shape
    best = 0
    for place in range(chart.counts[0, rows]):
        if chart.items[0, rows, place].score > chart.items[0, rows, best].score:
            best = place
    pending = [(0, rows, best)]
    while pending:
        start, end, place = pending.pop()
        item = chart.items[start, end, place]
        if item.split == _LEAF:
            for row in range(start, end):
                for column in range(item.low, item.high):
                    links[row * columns + column] = gains[row, column] > 0
        else:
            pending.append((start, item.split, item.left))
            pending.append((item.split, end, item.right))
