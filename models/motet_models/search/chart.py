"""The chart driver: CKY over short spans, whose translations glue joins from left to right."""

from typing import NamedTuple, Protocol

import numpy as np

from motet_models.arrays.compiled import compiled_method, inline, routine
from motet_models.arrays.table import MISSING
from motet_models.arrays.types import Flags, Ints, Longs, Records, record_type
from motet_models.rules.ruleset import FIRST_SLOT, SECOND_SLOT
from motet_models.rules.table import COPY_NODE, GLUE_NODE, ROOT, RuleTable, child
from motet_models.search.cubes import Beam, add_cube, fill_bin, open_bin, reset_forest
from motet_models.search.forest import NONE, START, Frontier
from motet_models.search.lookup import follow_word, has_options
from motet_models.search.scoring import Scorers, Search

MATCH = record_type(
    node=np.int32,  # how far into the trie it has come
    left=np.int32,  # the groups in its slots so far, or START
    right=np.int32,
)


class ChartCells(NamedTuple):
    """The arrays of one sentence's chart. Positions count from its start."""

    groups: Ints
    """The group of each (start, width), or NONE."""
    prefixes: Ints
    """The group that translates the first `n` words."""
    matches: Records
    """Rule beginnings that match from the current start."""
    match_offsets: Longs
    """Those of width `n` lie from `match_offsets[n]` to `match_offsets[n + 1]`."""

    @staticmethod
    def sized(longest: int, table: RuleTable, window: int) -> "ChartCells":
        widest = max(window, table.longest_source)
        return ChartCells(
            np.empty((longest, widest + 1), np.int32),
            np.empty(longest + 1, np.int32),
            np.empty(widest * _most_matches(window), MATCH),
            np.empty(widest + 2, np.int64),
        )


def _most_matches(window: int) -> int:
    """A bound on the ways to place up to two slots in a span."""
    return (window + 3) ** 4 // 24 + 1


class Chart(Protocol):
    """What `fill_chart` needs. A cell is known by its group, or by the first if it has several."""

    @property
    def is_open(self) -> Flags: ...

    @property
    def cells(self) -> ChartCells: ...

    @compiled_method
    def add_cubes(
        self,
        search: Search,
        scorers: Scorers,
        beam: Beam,
        node: int,
        tails: tuple[int, int],
        span: tuple[int, int],
    ) -> None:
        """Offers a trie node's rules, over a span of the batch, to the cells in their slots."""

    @compiled_method
    def fill_cell(
        self, search: Search, scorers: Scorers, beam: Beam, start: int, width: int
    ) -> int:
        """The cell that the bin's cubes give, or NONE if there are none."""


class ChartDriver(NamedTuple):
    is_open: Flags
    """Whether a rule with slots may cover a span, by (its last position, its width less one)."""
    cells: ChartCells

    def bin_count(self, length: int) -> int:
        return length * (min(length, self.cells.groups.shape[1]) + 1)

    def cube_count(self, pop_limit: int) -> int:
        return _most_matches(self.is_open.shape[1]) + int(self.cells.groups.shape[1])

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
        add_chart_cube(search, scorers, beam, node, tails, span)

    def fill_cell(
        self, search: Search, scorers: Scorers, beam: Beam, start: int, width: int
    ) -> int:
        return fill_group(search, scorers, beam)


@inline
def fill_chart(chart: Chart, search: Search, scorers: Scorers, beam: Beam) -> None:
    length = search.end - search.start
    reset_forest(search.forest, search.start, 0.0)
    # From the right, so that every span inside a cell is done before it.
    for start in range(length - 1, -1, -1):
        _fill_cells_from(chart, search, scorers, beam, start)
    prefixes, groups = chart.cells.prefixes, chart.cells.groups
    prefixes[0] = START
    for end in range(1, length + 1):
        open_bin(beam)
        span = search.start, search.start + end
        for start in range(max(0, end + 1 - groups.shape[1]), end):
            if groups[start, end - start] != NONE:
                tails = (prefixes[start], groups[start, end - start])
                chart.add_cubes(search, scorers, beam, GLUE_NODE, tails, span)
        prefixes[end] = fill_group(search, scorers, beam)


@inline
def add_chart_cube(
    search: Search,
    scorers: Scorers,
    beam: Beam,
    node: int,
    tails: tuple[int, int],
    span: tuple[int, int],
) -> None:
    """Offers a trie node's rules, if it has any, to two groups. Only glue completes a prefix."""
    if has_options(search.ranking, node):
        frontier = Frontier(span[1] if node == GLUE_NODE else search.start, span[1], 0, 0.0)
        add_cube(search, scorers, beam, node, tails, span[0], frontier, 0.0)


@inline
def _fill_cells_from(
    chart: Chart, search: Search, scorers: Scorers, beam: Beam, start: int
) -> None:
    groups, matches, offsets = chart.cells.groups, chart.cells.matches, chart.cells.match_offsets
    position = search.start + start
    widest_open = min(chart.is_open.shape[1], search.end - position)
    while widest_open and not chart.is_open[position + widest_open - 1, widest_open - 1]:
        widest_open -= 1
    offsets[0], offsets[1] = 0, _add_match(matches, 0, ROOT, START, START)
    for width in range(1, min(groups.shape[1], search.end - position + 1)):
        end = position + width
        count = _match_further(chart.cells, search, start, width, width <= widest_open)
        is_open = width <= widest_open and chart.is_open[end - 1, width - 1]

        open_bin(beam)
        if width == 1 and not has_options(search.ranking, follow_word(search, ROOT, position)):
            count = _add_match(matches, count, COPY_NODE, START, START)
        for match in matches[offsets[width] : count]:
            if is_open or match.left == START:
                tails = (match.left, match.right)
                chart.add_cubes(search, scorers, beam, match.node, tails, (position, end))
        group = groups[start, width] = chart.fill_cell(search, scorers, beam, start, width)

        if group != NONE:
            count = _add_match(matches, count, child(search.table, ROOT, FIRST_SLOT), group, START)
        offsets[width + 1] = count


@routine
def _match_further(
    cells: ChartCells, search: Search, start: int, width: int, takes_slots: bool
) -> int:
    """Extends narrower matches to `width`, by a word or a slot. Returns the number of matches."""
    groups, matches, offsets = cells.groups, cells.matches, cells.match_offsets
    count = offsets[width]
    for match in matches[offsets[width - 1] : offsets[width]]:
        if takes_slots or match.left == START:
            node = follow_word(search, match.node, search.start + start + width - 1)
            count = _add_match(matches, count, node, match.left, match.right)
    for matched in range(1, width if takes_slots else 0):
        group = groups[start + matched, width - matched]
        if group == NONE:
            continue
        for match in matches[offsets[matched] : offsets[matched + 1]]:
            if match.left == START:
                node = child(search.table, match.node, FIRST_SLOT)
                count = _add_match(matches, count, node, group, START)
            elif match.right == START:
                node = child(search.table, match.node, SECOND_SLOT)
                count = _add_match(matches, count, node, match.left, group)
    return int(count)


@inline
def _add_match(matches: Records, count: int, node: int, left: int, right: int) -> int:
    if node == MISSING:
        return count
    match = matches[count]
    match.node, match.left, match.right = node, left, right
    return count + 1


@inline
def fill_group(search: Search, scorers: Scorers, beam: Beam) -> int:
    """The one group that the bin's cubes give, or NONE if there are none."""
    if beam.progress[0].cubes == 0:
        return NONE
    fill_bin(search, scorers, beam)
    return int(search.forest.sizes[0].groups - 1)
