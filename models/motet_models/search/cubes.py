"""Cube pruning (Chiang 2007): the best few of sorted rules × sorted items × sorted items.

A driver fills one bin, a stack or a chart cell, at a time: it adds cubes, then calls `fill_bin`.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import extend_hash, pack
from motet_models.arrays.compiled import inline, routine
from motet_models.arrays.heap import entry_index, entry_score, heap_entry, pop, push
from motet_models.arrays.table import Table, clear, new_table, set_default
from motet_models.arrays.types import Ints, Longs, Record, Records, record_type
from motet_models.search.forest import ITEM, NONE, START, Edge, Forest, Frontier
from motet_models.search.scoring import Scorers, Search

CUBE = record_type(
    first_option=np.int32,
    last_option=np.int32,
    first_left=np.int32,
    last_left=np.int32,
    last_right=np.int32,
    start=np.int32,
    end=np.int32,
    gap=np.int32,
    jumps=np.int32,
    coverage=np.int64,
    future=np.float64,
    base_estimate=np.float64,  # what its candidates' estimates have in common
    group=np.int32,  # of its results, once there is one
)
CANDIDATE = record_type(cube=np.int32, option=np.int32, left=np.int32, right=np.int32)
PROGRESS = record_type(
    cubes=np.int64,
    candidates=np.int64,
    queued=np.int64,
    origin=np.float64,  # heap scores are float32, so they are measured from here
    floor=np.float64,  # candidates estimated below it are dropped
)


class Beam(NamedTuple):
    """The pruning limits, and the arrays of the bin being filled."""

    pop_limit: int
    threshold: float
    cubes: Records
    candidates: Records
    heap: Longs
    chosen: Ints
    progress: Records
    items: Records
    states: Ints
    seen: Table

    @staticmethod
    def sized(pop_limit: int, cube_count: int, state_width: int) -> "Beam":
        candidate_count = cube_count + 3 * pop_limit
        return Beam(
            pop_limit,
            np.inf,
            np.empty(cube_count, CUBE),
            np.empty(candidate_count, CANDIDATE),
            np.empty(candidate_count, np.int64),
            np.empty(pop_limit, np.int32),
            np.zeros(1, PROGRESS),
            np.empty(pop_limit + 1, ITEM),
            np.empty((pop_limit + 1, state_width), np.int32),
            new_table(2 * pop_limit),
        )


@inline
def reset_forest(forest: Forest, start: int, future: float) -> None:
    """Empties the forest but for the start item, alone in group 0."""
    item, group, sizes = forest.items[START], forest.groups[START], forest.sizes[0]
    item.score, item.edge, item.start, item.end = 0.0, NONE, NONE, start
    group.first, group.last = START, START + 1
    group.gap, group.end, group.jumps, group.coverage, group.future = start, start, 0, 0, future
    sizes.items, sizes.edges, sizes.groups = 1, 0, 1


@inline
def open_bin(beam: Beam) -> None:
    progress = beam.progress[0]
    progress.cubes = progress.candidates = progress.queued = 0
    progress.floor = -np.inf


@inline
def add_cube(
    search: Search,
    scorers: Scorers,
    beam: Beam,
    node: int,
    tails: tuple[int, int],
    start: int,
    frontier: Frontier,
    correction: float,
) -> None:
    """Offers the rules of a trie node, over `start` to `frontier.end`, to two groups of items.

    `correction` is what the driver knows that the options' estimates miss.
    """
    left, right = search.forest.groups[tails[0]], search.forest.groups[tails[1]]
    progress = beam.progress[0]
    cube = beam.cubes[progress.cubes]
    offsets = search.ranking.offsets
    cube.first_option, cube.last_option = offsets[node], offsets[node + 1]
    cube.first_left, cube.last_left, cube.last_right = left.first, left.last, right.last
    cube.start, cube.group, cube.base_estimate = start, NONE, frontier.future + correction
    cube.gap, cube.end, cube.coverage, cube.future = frontier
    cube.jumps = max(0, left.jumps - (start != left.end))
    corner = (progress.cubes, cube.first_option, left.first, right.first)
    progress.cubes += _queue(search, scorers, beam, *corner)


@inline
def _queue(
    search: Search, scorers: Scorers, beam: Beam, index: int, option: int, left: int, right: int
) -> bool:
    """Estimates a cell of a cube, and queues it unless that is below the floor."""
    cube, items, progress = beam.cubes[index], search.forest.items, beam.progress[0]
    candidate = beam.candidates[progress.candidates]
    candidate.cube, candidate.option, candidate.left, candidate.right = index, option, left, right
    edge = _edge_of(search, cube, candidate)
    estimate = items[left].score + items[right].score + cube.base_estimate
    estimate += search.ranking.options[option].estimate
    estimate += scorers.cheap.score(search, edge, beam.states[beam.pop_limit])
    if estimate < progress.floor:
        return False
    if progress.candidates == 0:
        progress.origin = estimate
    progress.floor = max(progress.floor, estimate - beam.threshold)
    push(beam.heap, progress.queued, heap_entry(estimate - progress.origin, progress.candidates))
    progress.candidates += 1
    progress.queued += 1
    return True


@routine
def fill_bin(search: Search, scorers: Scorers, beam: Beam) -> None:
    """Scores the most promising cells of the cubes, and adds the results as new groups."""
    first_group, item_count = search.forest.sizes[0].groups, 0
    clear(beam.seen)
    for index in beam.chosen[: _choose(search, scorers, beam)]:
        cube = beam.cubes[beam.candidates[index].cube]
        edge, state = _edge_of(search, cube, beam.candidates[index]), beam.states[item_count]
        score = search.ranking.options[edge.option].score
        cheap_score = scorers.cheap.score(search, edge, state)
        score += cheap_score + scorers.costly.score(search, edge, state)
        item_count += _add_edge(search.forest, beam, cube, edge, score, item_count)
    _close_bin(search.forest, beam, first_group, item_count)


@inline
def _choose(search: Search, scorers: Scorers, beam: Beam) -> int:
    """Pops the cells to score, and returns their number.

    Estimates alone decide, so all are known before any is scored, and their cache misses overlap.
    """
    progress = beam.progress[0]
    for count in range(beam.pop_limit):
        if progress.queued == 0 or entry_score(beam.heap[0]) < progress.floor - progress.origin:
            return count
        beam.chosen[count] = entry_index(pop(beam.heap, progress.queued))
        progress.queued -= 1
        candidate = beam.candidates[beam.chosen[count]]
        cube = beam.cubes[candidate.cube]
        scorers.costly.prepare(search, _edge_of(search, cube, candidate))

        # Each cell has one predecessor, so none is queued twice.
        option, left, right = candidate.option, candidate.left, candidate.right
        if option + 1 < cube.last_option:
            _queue(search, scorers, beam, candidate.cube, option + 1, left, right)
        if option == cube.first_option and left + 1 < cube.last_left:
            _queue(search, scorers, beam, candidate.cube, option, left + 1, right)
        if option == cube.first_option and left == cube.first_left and right + 1 < cube.last_right:
            _queue(search, scorers, beam, candidate.cube, option, left, right + 1)
    return beam.pop_limit


@inline
def _edge_of(search: Search, cube: Record, candidate: Record) -> Edge:
    is_final = cube.gap == search.end
    return Edge(candidate.option, candidate.left, candidate.right, cube.start, cube.end, is_final)


@inline
def _add_edge(forest: Forest, beam: Beam, cube: Record, edge: Edge, score: float, new: int) -> bool:
    """Adds an edge to the bin's item with the state in row `new`. True if that item is new."""
    if cube.group == NONE:
        cube.group = _group_of(forest, beam, cube, edge.final)
    key = extend_hash(1, cube.group)
    if not edge.final:
        for column in range(beam.states.shape[1]):
            key = extend_hash(key, beam.states[new, column])
    head = set_default(beam.seen, key, new)
    item, index = beam.items[head], forest.sizes[0].edges
    forest.sizes[0].edges += 1
    stored = forest.edges[index]
    stored.option, stored.left, stored.right, stored.start, stored.end = edge[:5]
    stored.score = score
    total = score + forest.items[edge.left].score + forest.items[edge.right].score
    if head == new:
        item.edge, item.score, item.group = NONE, -np.inf, cube.group
        forest.groups[cube.group].last += 1
    if total > item.score or head == new:
        stored.next, item.edge = item.edge, index
        item.score, item.start, item.end = total, edge.start, edge.end
    else:
        best = forest.edges[item.edge]
        stored.next, best.next = best.next, index
    return head == new


@inline
def _group_of(forest: Forest, beam: Beam, cube: Record, final: bool) -> int:
    place = extend_hash(extend_hash(0, pack(cube.gap, cube.end)), cube.jumps)
    key = 0 if final else extend_hash(place, cube.coverage)
    sizes = forest.sizes[0]
    index = set_default(beam.seen, key, sizes.groups)
    if index == sizes.groups:
        group = forest.groups[index]
        group.gap, group.end, group.coverage = cube.gap, cube.end, cube.coverage
        group.jumps, group.future, group.last = cube.jumps, cube.future, 0
        sizes.groups += 1
    return index


@inline
def _close_bin(forest: Forest, beam: Beam, first_group: int, item_count: int) -> None:
    """Moves the bin's items into the forest, group by group and best first."""
    sizes, origin = forest.sizes[0], beam.progress[0].origin
    base, groups = sizes.items, forest.groups[first_group : sizes.groups]
    for group in groups:  # so far, `last` has counted its items
        group.first, group.last, sizes.items = sizes.items, sizes.items, sizes.items + group.last
    for index in range(item_count):
        group = forest.groups[beam.items[index].group]
        entry = heap_entry(beam.items[index].score + group.future - origin, index)
        push(beam.heap[group.first - base :], group.last - group.first, entry)
        group.last += 1
    for group in groups:
        for item in range(group.first, group.last):
            index = entry_index(pop(beam.heap[group.first - base :], group.last - item))
            forest.items[item] = beam.items[index]
            for column in range(beam.states.shape[1]):
                forest.states[item, column] = beam.states[index, column]
