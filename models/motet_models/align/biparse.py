"""Inside-outside over a sentence pair, for a bracketing inversion transduction grammar (Wu 1997).

In normal form, a set of leaves has one derivation: a straight rule's right child is not straight,
an inverted rule's is not inverted, and an unlinked source word belongs to the leaf before it.
Unlinked target words fall between items, and count as a factor of 1.

The chart is pruned as by Liu, Li and Zhou (2010), to a few target spans for each source span.
They are those that the fewest likely links would leave (Haghighi et al. 2009).
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.types import Doubles, Floats, Ints, Longs, Records, record_type

LEAF = record_type(start=np.int32, end=np.int32, low=np.int32, high=np.int32, weight=np.float64)
"""A block of linked words: its source span, its target span, and the weight of its rule."""

_STRAIGHT, _INVERTED, _LEAF = range(3)
_ITEM = record_type(low=np.int32, high=np.int32, broken=np.float64)
"""A target span, and the expected number of links with just one end in the two spans."""


class Pruning(NamedTuple):
    beam: int = 4
    """The most target spans for one source span."""
    margin: float = 1.0
    """How many more links than the best of them one may break."""
    most_broken: float = 8.0
    """How many it may break in all. Spans at an end of the source are exempt, so that it parses."""


class Biparses(NamedTuple):
    """Some sentence pairs to parse. The arrays hold one pair's entries after another's."""

    source_offsets: Longs
    target_lengths: Longs
    leaves: Records
    leaf_offsets: Longs
    unlinked: Doubles
    """The weight of leaving each source word unlinked."""
    link_chances: Floats
    """A matrix for each pair, with a row for each source word, by which to prune."""


class _Chart(NamedTuple):
    items: Records
    """By start, end and place in the beam."""
    counts: Ints
    inside: Doubles
    """For each item, by the kind of its top rule."""
    outside: Doubles
    mass: Doubles
    """The sum of the link chances above and to the left of each corner."""


@kernel
def expected_uses(pairs: Biparses, rules: Doubles, pruning: Pruning) -> tuple[Doubles, Doubles]:
    """The posterior of each leaf, and the expected uses of the straight and the inverted rule."""
    posteriors, uses, cell = np.zeros(len(pairs.leaves)), np.zeros(2), 0
    for pair in range(len(pairs.target_lengths)):
        unlinked = pairs.unlinked[pairs.source_offsets[pair] : pairs.source_offsets[pair + 1]]
        rows, columns = len(unlinked), pairs.target_lengths[pair]
        chart = _Chart(
            np.empty((rows, rows + 1, pruning.beam), _ITEM),
            np.zeros((rows, rows + 1), np.int32),
            np.zeros((rows, rows + 1, pruning.beam, 3)),
            np.zeros((rows, rows + 1, pruning.beam, 3)),
            np.zeros((rows + 1, columns + 1)),
        )
        _accumulate(pairs.link_chances[cell:], chart.mass)
        first, last = pairs.leaf_offsets[pair], pairs.leaf_offsets[pair + 1]
        _inside(chart, pairs.leaves[first:last], unlinked, rules, pruning)
        _start_outside(chart, unlinked)
        _outside(chart, rules, uses)
        _leaf_posteriors(chart, pairs.leaves[first:last], unlinked, posteriors[first:last])
        cell += rows * columns
    return posteriors, uses


@routine
def _accumulate(chances: Floats, mass: Doubles) -> None:
    columns = mass.shape[1] - 1
    for row in range(len(mass) - 1):
        in_row = 0.0
        for column in range(columns):
            in_row += chances[row * columns + column]
            mass[row + 1, column + 1] = mass[row, column + 1] + in_row


@routine
def _inside(
    chart: _Chart, leaves: Records, unlinked: Doubles, rules: Doubles, pruning: Pruning
) -> None:
    for leaf in leaves:
        weight = leaf.weight
        for end in range(leaf.end, len(unlinked) + 1):
            _add(chart, leaf.start, end, leaf.low, leaf.high, _LEAF, weight)
            weight *= unlinked[min(end, len(unlinked) - 1)]
    for width in range(1, len(unlinked) + 1):
        for start in range(len(unlinked) - width + 1):
            end = start + width
            for split in range(start + 1, end):
                for left in range(chart.counts[start, split]):
                    one, whole = chart.items[start, split, left], _total(chart, start, split, left)
                    for right in range(chart.counts[split, end]):
                        other = chart.items[split, end, right]
                        if one.high <= other.low or other.high <= one.low:
                            kind = _STRAIGHT if one.low < other.low else _INVERTED
                            weight = rules[kind] * whole * _besides(chart, split, end, right, kind)
                            low, high = min(one.low, other.low), max(one.high, other.high)
                            _add(chart, start, end, low, high, kind, weight)
            _prune(chart, start, end, pruning)


@routine
def _start_outside(chart: _Chart, unlinked: Doubles) -> None:
    """A root follows any unlinked words. Outside weights are divided by the pair's whole weight."""
    rows, total, before = len(unlinked), 0.0, 1.0
    for start in range(rows):
        for place in range(chart.counts[start, rows]):
            total += before * _total(chart, start, rows, place)
        before *= unlinked[start]
    before = 1 / max(total + before, 1e-300)
    for start in range(rows):
        for place in range(chart.counts[start, rows]):
            for kind in range(3):
                chart.outside[start, rows, place, kind] = before
        before *= unlinked[start]


@routine
def _outside(chart: _Chart, rules: Doubles, uses: Doubles) -> None:
    rows = len(chart.counts)
    for width in range(rows, 1, -1):
        for start in range(rows - width + 1):
            end = start + width
            for split in range(start + 1, end if chart.counts[start, end] else 0):
                for left in range(chart.counts[start, split]):
                    one, whole = chart.items[start, split, left], _total(chart, start, split, left)
                    for right in range(chart.counts[split, end]):
                        other = chart.items[split, end, right]
                        low, high = min(one.low, other.low), max(one.high, other.high)
                        parent = _find(chart, start, end, low, high)
                        if parent < 0 or (other.low < one.high and one.low < other.high):
                            continue
                        kind = _STRAIGHT if one.low < other.low else _INVERTED
                        above = rules[kind] * chart.outside[start, end, parent, kind]
                        sibling = _besides(chart, split, end, right, kind)
                        uses[kind] += above * whole * sibling
                        for child in range(3):
                            chart.outside[start, split, left, child] += above * sibling
                            chart.outside[split, end, right, child] += (
                                above * whole * (child != kind)
                            )


@routine
def _leaf_posteriors(
    chart: _Chart, leaves: Records, unlinked: Doubles, posteriors: Doubles
) -> None:
    for index, leaf in enumerate(leaves):
        weight = leaf.weight
        for end in range(leaf.end, len(unlinked) + 1):
            place = _find(chart, leaf.start, end, leaf.low, leaf.high)
            if place >= 0:
                posteriors[index] += weight * chart.outside[leaf.start, end, place, _LEAF]
            weight *= unlinked[min(end, len(unlinked) - 1)]


@routine
def _add(
    chart: _Chart, start: int, end: int, low: int, high: int, kind: int, weight: float
) -> None:
    """Adds to an item's inside weight. A new item may push the worst out of a full beam."""
    place = _find(chart, start, end, low, high)
    if place < 0:
        items, mass = chart.items[start, end], chart.mass
        within = mass[end, high] - mass[start, high] - mass[end, low] + mass[start, low]
        broken = mass[end, -1] - mass[start, -1] + mass[-1, high] - mass[-1, low] - 2 * within
        place = chart.counts[start, end]
        if place < len(items):
            chart.counts[start, end] += 1
        else:
            place = 0
            for other in range(len(items)):
                place = other if items[other].broken > items[place].broken else place
            if broken >= items[place].broken:
                return
        items[place].low, items[place].high, items[place].broken = low, high, broken
        for each in range(3):
            chart.inside[start, end, place, each] = 0.0
    chart.inside[start, end, place, kind] += weight


@routine
def _prune(chart: _Chart, start: int, end: int, pruning: Pruning) -> None:
    items, least, kept = chart.items[start, end], np.inf, 0
    for place in range(chart.counts[start, end]):
        least = min(least, items[place].broken)
    limit = least + pruning.margin
    if start > 0 and end < len(chart.counts):
        limit = min(limit, pruning.most_broken)
    for place in range(chart.counts[start, end]):
        if items[place].broken <= limit:
            items[kept] = items[place]
            for kind in range(3):
                chart.inside[start, end, kept, kind] = chart.inside[start, end, place, kind]
            kept += 1
    chart.counts[start, end] = kept


@inline
def _find(chart: _Chart, start: int, end: int, low: int, high: int) -> int:
    for place in range(chart.counts[start, end]):
        item = chart.items[start, end, place]
        if item.low == low and item.high == high:
            return place
    return -1


@inline
def _total(chart: _Chart, start: int, end: int, place: int) -> float:
    inside = chart.inside[start, end, place]
    total: float = inside[_STRAIGHT] + inside[_INVERTED] + inside[_LEAF]
    return total


@inline
def _besides(chart: _Chart, start: int, end: int, place: int, kind: int) -> float:
    """An item's inside weight as the right child of a rule of this kind."""
    inside = chart.inside[start, end, place]
    total: float = inside[_STRAIGHT + _INVERTED - kind] + inside[_LEAF]
    return total
