"""The treelet driver: bottom-up over the source's tree (Quirk, Menezes and Cherry 2005).

A subtree's translation starts as a treelet at its root. The dependents that this leaves out are
attached one at a time, in any order and on either side, with a stack for each number attached.
Subtrees are not spans, so every edge but a copy has the sentence's first word as its span.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import bit_count
from motet_models.arrays.compiled import inline, routine
from motet_models.arrays.ragged import Ragged, span_of
from motet_models.arrays.types import Ints, Longs, Record, frozen
from motet_models.rules.ranking import Ranking
from motet_models.rules.table import COPY_NODE, GLUE_NODE, RuleTable
from motet_models.search.chart import fill_group
from motet_models.search.cubes import Beam, add_cube, open_bin, reset_forest
from motet_models.search.forest import NONE, START, Frontier
from motet_models.search.scoring import Scorers, Search
from motet_models.search.treelet.insertions import (
    AFTER_NODE,
    BEFORE_NODE,
    Insertions,
    allow_rules,
    forget_rules,
    make_rules,
)
from motet_models.search.treelet.matches import TreeletMatches, match_treelets
from motet_models.syntax.treelets import MAX_SIBLINGS, SourceTrees

RULES_PER_WORD = 4096
"""The most that are made for a word: half as a subtree's root, and half as a first sibling."""
_MAX_DEPENDENTS = 2 * MAX_SIBLINGS
_HAS_TURNED = 1 << _MAX_DEPENDENTS
"""In a coverage, once a dependent is attached before the head. None may then go after it, so that
each order has one derivation."""


class TreeletDriver(NamedTuple):
    trees: SourceTrees
    bottom_up: Longs
    """Each sentence's tokens, deepest first."""
    matches: TreeletMatches
    made: Insertions
    groups: Ints
    """By (a token, n): the group for the subtrees of it and its next n siblings, or NONE."""
    stacks: Longs
    """The groups with `n` dependents attached lie from `stacks[n]` to `stacks[n + 1]`."""

    @staticmethod
    def of(text: Ragged, trees: SourceTrees, made: Insertions) -> "TreeletDriver":
        return TreeletDriver(
            trees,
            np.lexsort((-trees.depths, text.owners)),
            match_treelets(made.treelets, made.ranked_treelets, text, trees),
            made,
            np.full((len(text.values), MAX_SIBLINGS), NONE, np.int32),
            np.empty(_MAX_DEPENDENTS + 2, np.int64),
        )

    @property
    def own_rules(self) -> tuple[RuleTable, Ranking]:
        """The rules that it makes, as search reads them."""
        table, ranking = (
            [each.view() if isinstance(each, np.ndarray) else each for each in arrays]
            for arrays in (self.made.table, self.made.ranking)
        )
        return frozen((RuleTable._make(table), Ranking._make(ranking)))

    def bin_count(self, length: int) -> int:
        return length * (MAX_SIBLINGS + 2)

    def cube_count(self, pop_limit: int) -> int:
        groups = MAX_SIBLINGS * min(pop_limit, _HAS_TURNED)
        return 2 * _MAX_DEPENDENTS * groups + RULES_PER_WORD

    def drive(self, search: Search, scorers: Scorers, beam: Beam) -> None:
        reset_forest(search.forest, search.start, 0.0)
        forget_rules(self.made)
        last_root = NONE
        for top in self.bottom_up[search.start : search.end]:
            start, end = span_of(self.trees.dependents, top)
            dependents = self.trees.dependents.values[start:end]
            for dependent in dependents:
                _translate_siblings(self, search, scorers, beam, dependent)
            _translate_subtree(self, search, scorers, beam, top, dependents)
            last_root = top
        prefix = START
        for top in range(search.start, search.end):
            if self.trees.heads[top] == top:
                open_bin(beam)
                gap = search.end if top == last_root else search.start
                tails, frontier = (prefix, self.groups[top, 0] + 0), _frontier(search, gap, 0, 0.0)
                add_cube(search, scorers, beam, GLUE_NODE, tails, search.start, frontier, 0.0)
                prefix = fill_group(search, scorers, beam)


@inline
def _translate_siblings(
    driver: TreeletDriver, search: Search, scorers: Scorers, beam: Beam, first: int
) -> None:
    """Applies the treelets with a wildcard root."""
    allow_rules(driver.made, RULES_PER_WORD // 2)
    (matches, offsets), frontier = driver.matches, _frontier(search, search.start, 0, 0.0)
    for tops in range(2, MAX_SIBLINGS + 1):
        open_bin(beam)
        for match in matches[offsets[first] : offsets[first + 1]]:
            if match.tops == tops:
                _offer(driver, search, scorers, beam, match, frontier)
        driver.groups[first, tops - 1] = fill_group(search, scorers, beam)


@inline
def _translate_subtree(
    driver: TreeletDriver, search: Search, scorers: Scorers, beam: Beam, top: int, dependents: Ints
) -> None:
    allow_rules(driver.made, RULES_PER_WORD // 2)
    (matches, offsets), stacks = driver.matches, driver.stacks
    stacks[0] = search.forest.sizes[0].groups
    for size in range(len(dependents) + 1):
        open_bin(beam)
        for before in range(max(0, size - MAX_SIBLINGS), size):
            for group in range(stacks[before], stacks[before + 1]):
                _attach(driver, search, scorers, beam, dependents, group, size - before)
        for match in matches[offsets[top] : offsets[top + 1]]:
            if match.tops == 1 and bit_count(match.coverage + 0) == size:
                future = _future(driver, search, dependents, match.coverage + 0)
                frontier = _frontier(search, search.start, match.coverage + 0, future)
                _offer(driver, search, scorers, beam, match, frontier)
        if beam.progress[0].cubes == 0:
            frontier = Frontier(search.start, top + 1, 0, _future(driver, search, dependents, 0))
            add_cube(search, scorers, beam, COPY_NODE, (START, START), top, frontier, 0.0)
        driver.groups[top, 0] = fill_group(search, scorers, beam)
        stacks[size + 1] = search.forest.sizes[0].groups


@inline
def _attach(
    driver: TreeletDriver,
    search: Search,
    scorers: Scorers,
    beam: Beam,
    dependents: Ints,
    group: int,
    count: int,
) -> None:
    """Offers each free run of `count` dependents to a group, on each side."""
    coverage = search.forest.groups[group].coverage
    for index in range(len(dependents)):
        run, added = driver.groups[dependents[index], count - 1] + 0, ((1 << count) - 1) << index
        if run == NONE or coverage & added:
            continue
        covered = (coverage | added) & ~_HAS_TURNED
        future = _future(driver, search, dependents, covered)
        is_whole = bit_count(covered) == len(dependents)
        for node in range(BEFORE_NODE if coverage & _HAS_TURNED else AFTER_NODE, BEFORE_NODE + 1):
            turned = _HAS_TURNED if node == BEFORE_NODE and not is_whole else 0
            frontier = _frontier(search, search.start, covered | turned, future)
            add_cube(search, scorers, beam, node, (group, run), search.start, frontier, 0.0)


@routine
def _offer(
    driver: TreeletDriver,
    search: Search,
    scorers: Scorers,
    beam: Beam,
    match: Record,
    frontier: Frontier,
) -> None:
    """Offers a treelet's translations to the subtrees in its slots."""
    left = START if match.first == NONE else driver.groups[match.first, 0] + 0
    right = START if match.second == NONE else driver.groups[match.second, 0] + 0
    groups, items = search.forest.groups, search.forest.items
    best = groups[left].first + 0, groups[right].first + 0
    floor = beam.progress[0].floor - frontier.future - items[best[0]].score - items[best[1]].score
    node = make_rules(driver.made, search, scorers, beam, driver.trees.heads, match, best, floor)
    if node != NONE:
        add_cube(search, scorers, beam, node, (left, right), search.start, frontier, 0.0)


@inline
def _future(driver: TreeletDriver, search: Search, dependents: Ints, coverage: int) -> float:
    """The best scores of the subtrees that are still to be attached."""
    total, forest = 0.0, search.forest
    for index in range(len(dependents)):
        if not (coverage >> index) & 1:
            total += forest.items[forest.groups[driver.groups[dependents[index], 0]].first].score
    return total


@inline
def _frontier(search: Search, gap: int, coverage: int, future: float) -> Frontier:
    return Frontier(gap, search.start + 1, coverage, future)
