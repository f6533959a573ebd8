"""The stack driver: builds the translation left to right, one bin for each number of words done.

In a lattice, bins and coverage count the steps from node to node, and jumps count the words on the
shortest path (Dyer, Muresan and Resnik 2008). A sentence is the case with one word to each step.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import bit_count, bit_length, lowest_bit
from motet_models.arrays.compiled import inline, routine
from motet_models.arrays.table import MISSING
from motet_models.arrays.types import Doubles, Ints, Longs, Record
from motet_models.lm.model import EMPTY_CONTEXT, NgramModel, advance_over
from motet_models.rules.table import COPY_NODE, COPY_RULE, ROOT, RuleTable
from motet_models.search.batch import WINDOW, distance, is_lattice
from motet_models.search.cubes import Beam, add_cube, fill_bin, open_bin, reset_forest
from motet_models.search.forest import START, Frontier
from motet_models.search.lookup import follow_word, has_options
from motet_models.search.scoring import Scorers, Search

MAX_DISTORTION_LIMIT = WINDOW
_JUMP_NATS = 2.2
"""What a jump tends to cost. Without it, hypotheses that put their jumps off crowd out the rest."""


class SpanTables(NamedTuple):
    """Rule matches and future costs for one sentence. Positions count from its start."""

    nodes: Ints
    """The ranking's node for each (start, length) that has options."""
    corrections: Doubles
    """For each position, what copying it scores beyond the copy rule's estimate."""
    future: Doubles
    """The best estimate for each (start, end), ignoring context. Minus infinity if no path."""
    starts: Longs
    """For each (first gap, length), the bits of the starts that have options and can jump back."""
    stacks: Longs
    """Stack `n` holds the groups from `stacks[n]` to `stacks[n + 1]`."""

    @staticmethod
    def sized(longest: int, table: RuleTable) -> "SpanTables":
        shape = (longest + 1, table.longest_source + 1)
        return SpanTables(
            np.empty(shape, np.int32),
            np.empty(longest),
            np.empty((longest + 1, longest + 1)),
            np.empty(shape, np.int64),
            np.empty(longest + 2, np.int64),
        )


class StackDriver(NamedTuple):
    distortion_limit: int
    ibm_window: int
    """A phrase has to start at one of the first so many untranslated words (Berger et al. 1996)."""
    jump_limit: int
    """The most phrases that do not start where the last one ended, or 0 for any number."""
    lm: NgramModel
    lm_feature: int
    spans: SpanTables

    def bin_count(self, length: int) -> int:
        return length

    def cube_count(self, pop_limit: int) -> int:
        widest = int(self.spans.nodes.shape[1]) - 1
        movable = min(widest, self.distortion_limit)
        past_gap = movable * (2 * self.distortion_limit - movable - 1) // 2
        return pop_limit * (widest + past_gap) + 1

    def drive(self, search: Search, scorers: Scorers, beam: Beam) -> None:
        forest, stacks, length = search.forest, self.spans.stacks, search.end - search.start
        _look_up_spans(self, search)
        _limit_starts(self, search)
        _estimate_future(self.spans.future, length)
        reset_forest(forest, search.start, self.spans.future[0, length])
        forest.groups[START].jumps = self.jump_limit
        stacks[0], stacks[1] = START, START + 1
        for done in range(1, length + 1):
            open_bin(beam)
            for width in range(1, min(done, search.table.longest_source) + 1):
                if width > WINDOW and not self.spans.starts[done - width, width]:
                    continue  # so wide a span can only follow on from all before it
                for group in range(stacks[done - width], stacks[done - width + 1]):
                    _extend(self, search, scorers, beam, group, width)
            fill_bin(search, scorers, beam)
            stacks[done + 1] = forest.sizes[0].groups


@inline
def _extend(
    driver: StackDriver, search: Search, scorers: Scorers, beam: Beam, index: int, width: int
) -> None:
    """Adds a cube for each span of `width` words that may follow a group."""
    group, spans = search.forest.groups[index], driver.spans
    gap, jump_cost = group.gap - search.start, _JUMP_NATS * search.weights[driver.lm_feature]
    starts = spans.starts[gap, width] & ~group.coverage
    while starts:
        offset = lowest_bit(starts)
        starts &= starts - 1
        start = group.gap + offset
        # The way back to the first gap is always open, so every hypothesis can be completed.
        if offset and distance(search.batch, group.end, start) > driver.distortion_limit:
            continue
        if not _is_in_window(search, group, offset, driver.ibm_window):
            continue
        free = lowest_bit(group.coverage >> offset)
        if free < width and free < 64:
            continue
        frontier = _cover(spans.future, search, group, offset, width)
        if frontier.future == -np.inf:
            continue  # no path has this span and those that are covered
        jumps_left = group.jumps - (start != group.end)
        if driver.jump_limit and jumps_left < _jumps_in_order(frontier, search.end):
            continue
        correction = spans.corrections[gap + offset] if width == 1 else 0.0
        correction -= jump_cost * _jumps_ahead(frontier, search.end)
        node = spans.nodes[gap + offset, width]
        add_cube(search, scorers, beam, node, (index, START), start, frontier, correction)


@inline
def _jumps_ahead(frontier: Frontier, sentence_end: int) -> int:
    """The fewest jumps that can complete the sentence: one to each run of untranslated words."""
    offset = frontier.end - frontier.gap
    is_inside = offset >= 0 and frontier.end < sentence_end
    can_go_on = is_inside and not (frontier.coverage >> offset) & 1
    return _runs_left(frontier, sentence_end) - can_go_on


@inline
def _jumps_in_order(frontier: Frontier, sentence_end: int) -> int:
    """The jumps needed to finish in order from the first gap, which no other limit forbids."""
    return max(0, _runs_left(frontier, sentence_end) - (frontier.end == frontier.gap))


@inline
def _runs_left(frontier: Frontier, sentence_end: int) -> int:
    coverage = frontier.coverage
    has_final_run = frontier.gap + bit_length(coverage) < sentence_end
    return bit_count(coverage & ~(coverage << 1)) + has_final_run


@inline
def _is_in_window(search: Search, group: Record, offset: int, window: int) -> bool:
    if offset < window or offset - bit_count(group.coverage & ((1 << offset) - 1)) < window:
        return True
    return distance(search.batch, group.gap, group.gap + offset) < window


@inline
def _cover(future: Doubles, search: Search, group: Record, offset: int, width: int) -> Frontier:
    """A group's frontier once `width` words are translated, `offset` past its first gap."""
    gap, later = group.gap - search.start, group.coverage >> offset
    start, end = gap + offset, gap + offset + width
    # The span splits the run of untranslated words that it lies in.
    run_start = gap + bit_length(group.coverage & ((1 << offset) - 1))
    run_end = start + lowest_bit(later) if later else search.end - search.start
    others = group.future - future[run_start, run_end]
    rest = others + future[run_start, start] + future[end, run_end]
    if offset > 0:
        coverage = group.coverage | (((1 << width) - 1) << offset)
    else:
        coverage = group.coverage >> min(width, 63)
        closed = lowest_bit(~coverage)
        gap, coverage = end + closed, coverage >> closed
    return Frontier(search.start + gap, search.start + end, coverage, rest)


@routine
def _look_up_spans(driver: StackDriver, search: Search) -> None:
    spans, ranking, length = driver.spans, search.ranking, search.end - search.start
    for start in range(length, -1, -1):
        for end in range(start, length + 1):
            spans.future[start, end] = -np.inf if end > start else 0.0
        node = ROOT
        for width in range(1, search.table.longest_source + 1):
            end = start + width
            node = _span_node(search, node, start, width) if end <= length else MISSING
            is_found = has_options(ranking, node)
            is_copied = width == 1 and end <= length and not (is_found or is_lattice(search.batch))
            spans.nodes[start, width] = COPY_NODE if is_copied else node
            spans.starts[start, width] = is_found or is_copied
            if is_found or is_copied:
                best = ranking.options[ranking.offsets[spans.nodes[start, width]]]
                spans.future[start, end] = best.estimate + best.outlook
            if width == 1 and end <= length:
                correction = _copy_correction(driver, search, start) if is_copied else 0.0
                spans.corrections[start] = correction
                spans.future[start, end] += spans.corrections[start]
            if start < length:
                spans.starts[start, width] |= spans.starts[start + 1, width] << 1


@inline
def _span_node(search: Search, shorter: int, start: int, width: int) -> int:
    """A span's node, from that of the span one shorter. A lattice's ranking has one for each."""
    if is_lattice(search.batch):
        return start * search.table.longest_source + width - 1
    return follow_word(search, shorter, search.start + start + width - 1)


@routine
def _limit_starts(driver: StackDriver, search: Search) -> None:
    """Keeps the spans that start at the first gap, or that end near enough to jump back to it."""
    for gap in range(search.start, search.end):
        near = 0
        for steps in range(1, min(WINDOW, search.end - gap) + 1):
            if distance(search.batch, gap, gap + steps) <= driver.distortion_limit:
                near |= 1 << steps
        for width in range(1, search.table.longest_source + 1):
            driver.spans.starts[gap - search.start, width] &= (near >> min(width, 63)) | 1


@inline
def _copy_correction(driver: StackDriver, search: Search, start: int) -> float:
    words, offsets = search.batch.copies_in_context
    position = search.start + start
    copied = words[offsets[position] : offsets[position + 1]]
    logprob = advance_over(driver.lm, EMPTY_CONTEXT, copied)[0]
    correction: float = logprob - search.table.rules[COPY_RULE].lm_score
    return float(search.weights[driver.lm_feature] * correction)


@routine
def _estimate_future(future: Doubles, length: int) -> None:
    """From the estimates of single phrases to those of the best segmentation of each span."""
    for start in range(length - 1, -1, -1):
        for middle in range(length - 1, start, -1):
            phrase = future[start, middle]
            if phrase > -np.inf:
                for end in range(middle + 1, length + 1):
                    future[start, end] = max(future[start, end], phrase + future[middle, end])
