"""The chart driver for string-to-tree rules, whose slots take only items with the right label."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, routine
from motet_models.arrays.ragged import Ragged, span_of
from motet_models.arrays.table import MISSING
from motet_models.arrays.types import Flags, Ints, Record, Records
from motet_models.rules.labels import LABEL_SYMBOLS
from motet_models.rules.ruleset import FIRST_SLOT
from motet_models.rules.table import GLUE_NODE, ROOT, child
from motet_models.search.chart import ChartCells, add_chart_cube, fill_chart, fill_group
from motet_models.search.cubes import Beam, open_bin
from motet_models.search.forest import NONE, START, Forest
from motet_models.search.scoring import Scorers, Search

_MOST_CUBES = 50_000
_CELL_THRESHOLD = 0.5
"""As a share of glue's. A wider one takes three times as long, to find the same translations."""


class LabelledChart(NamedTuple):
    """A cell has a group of items for each label, and then one for each that unary rules give."""

    is_open: Flags
    cells: ChartCells
    last_groups: Ints
    """Where the groups of each (start, width) end."""
    fits: Ragged
    """For each label of an item, the labels of the slots that take it. If empty, all do."""
    column: int
    """The column of state that holds an item's label."""

    @staticmethod
    def of(is_open: Flags, cells: ChartCells, fits: Ragged, column: int) -> "LabelledChart":
        return LabelledChart(is_open, cells, np.empty_like(cells.groups), fits, column)

    def bin_count(self, length: int) -> int:
        return length * (2 * min(length, self.cells.groups.shape[1]) + 1)

    def cube_count(self, pop_limit: int) -> int:
        return _MOST_CUBES

    def drive(self, search: Search, scorers: Scorers, beam: Beam) -> None:
        fill_chart(self, search, scorers, beam)

    def add_cubes(
        self,
        search: Search,
        scorers: Scorers,
        beam: Beam,
        node: int,
        tails: tuple[int, int],
        span: tuple[int, int],
    ) -> None:
        is_glue = node == GLUE_NODE  # which takes any label, after a prefix that has one group
        narrow, progress = _beam_for(self, beam, is_glue), beam.progress[0]
        for left in _groups_of(self, search, tails[0], is_glue):
            left_score = _best_score(search.forest, left)
            if _is_hopeless(self, left_score + _best_score(search.forest, tails[1]), progress):
                continue
            for left_fit in _fits_of(self, search.forest, left, is_glue):
                half_labelled = _follow_label(self, search, node, left_fit)
                if half_labelled == MISSING:
                    continue
                for right in _groups_of(self, search, tails[1], False):
                    if _is_hopeless(self, left_score + _best_score(search.forest, right), progress):
                        continue
                    for right_fit in _fits_of(self, search.forest, right, is_glue):
                        labelled = _follow_label(self, search, half_labelled, right_fit)
                        if progress.cubes < len(beam.cubes):
                            add_chart_cube(search, scorers, narrow, labelled, (left, right), span)

    def fill_cell(
        self, search: Search, scorers: Scorers, beam: Beam, start: int, width: int
    ) -> int:
        forest, narrow = search.forest, _beam_for(self, beam, False)
        cell = fill_group(search, scorers, narrow)
        if cell != NONE and len(self.fits.values):
            _split_by_label(forest, beam, cell, self.column)
            self.last_groups[start, width] = forest.sizes[0].groups

            open_bin(beam)
            beam.progress[0].floor = _best_score(forest, cell) - narrow.threshold
            unary = child(search.table, ROOT, FIRST_SLOT)
            span = search.start + start, search.start + start + width
            self.add_cubes(search, scorers, beam, unary, (cell, START), span)
            group = fill_group(search, scorers, narrow)
            if group != NONE:
                _split_by_label(forest, beam, group, self.column)
        self.last_groups[start, width] = forest.sizes[0].groups
        return cell


@inline
def _beam_for(chart: LabelledChart, beam: Beam, is_glue: bool) -> Beam:
    share = 1.0 if is_glue or len(chart.fits.values) == 0 else _CELL_THRESHOLD
    return Beam(beam.pop_limit, share * beam.threshold, *beam[2:])


@inline
def _best_score(forest: Forest, group: int) -> float:
    return float(forest.items[forest.groups[group].first].score)


@inline
def _is_hopeless(chart: LabelledChart, tails_score: float, progress: Record) -> bool:
    """Rules almost always cost something, so tails below the floor are not worth a look-up."""
    return bool(len(chart.fits.values) > 0 and tails_score < progress.floor)


@inline
def _groups_of(chart: LabelledChart, search: Search, cell: int, is_prefix: bool) -> range:
    first = cell + 0
    if cell == START or is_prefix:
        return range(first, first + 1)
    item = search.forest.items[search.forest.groups[cell].first]
    return range(first, chart.last_groups[item.start - search.start, item.end - item.start] + 0)


@inline
def _fits_of(chart: LabelledChart, forest: Forest, group: int, takes_any: bool) -> range:
    """Where in `fits` are the labels that a group fits. Just NONE if no label is asked of it."""
    if group == START or takes_any or len(chart.fits.values) == 0:
        return range(NONE, NONE + 1)
    first, last = span_of(chart.fits, forest.states[forest.groups[group].first, chart.column])
    return range(first, last)


@inline
def _follow_label(chart: LabelledChart, search: Search, node: int, fit: int) -> int:
    if fit == NONE or node == MISSING:
        return node + 0
    return child(search.table, node, LABEL_SYMBOLS - chart.fits.values[fit])


@routine
def _split_by_label(forest: Forest, beam: Beam, group: int, column: int) -> None:
    """Makes the newest group, whose items no edge uses yet, into one for each label."""
    place = forest.groups[group].first + 0
    count, items, states = forest.groups[group].last - place, beam.items, beam.states
    for index in range(count):
        _copy_item(forest.items, forest.states, place + index, items, states, index)
    current = group
    for best in range(count):
        if items[best].group == NONE:
            continue
        forest.groups[current] = forest.groups[group]
        forest.groups[current].first = place
        for index in range(best, count):
            if states[index, column] == states[best, column]:
                _copy_item(items, states, index, forest.items, forest.states, place)
                forest.items[place].group, items[index].group = current, NONE
                place += 1
        forest.groups[current].last = place
        current += 1
    forest.sizes[0].groups = current


@inline
def _copy_item(
    items: Records, states: Ints, index: int, to_items: Records, to_states: Ints, place: int
) -> None:
    to_items[place] = items[index]
    for column in range(states.shape[1]):
        to_states[place, column] = states[index, column]
