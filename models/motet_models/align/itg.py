"""A stochastic inversion transduction grammar with blocks, trained by inside-outside (Wu 1997).

A rule is straight, inverted, or a leaf. A leaf is an unlinked word, or a block in which one word,
its head, is linked to a few words in a row (Haghighi et al. 2009). Its probability is that of the
head with so many words, times that of each word given the head.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from motet_models.align.aligner import Models, batch_groups, link_posteriors
from motet_models.align.biparse import LEAF, Biparses, Pruning, expected_uses
from motet_models.align.grid import Grid, GridCells, PairRange, sizes
from motet_models.align.translations import estimate_translations
from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Doubles, Flags, Longs, frozen

ROUNDS = 2
MAX_BLOCK = 4
PRUNING = Pruning()

_LEAST_CHANCE = 0.1
"""Only cells that one of the HMMs gives this posterior may be links."""
_LINK_THRESHOLD = 0.5
_FIRST_SIZES = np.array([0.15, 0.75, 0.07, 0.02, 0.01])
_FIRST_RULES = np.array([0.8, 0.2])
_SIZE_PRIOR = 10.0  # the strength of the prior on the size of a word's leaf, in observations


class Itg(NamedTuple):
    translations: Models
    """p(target word | source head), and the reverse."""
    heads: tuple[Doubles, Doubles]
    """For each side, by word and number of linked words, the probability of such a leaf.

    A leaf with one link has a head on each side, and takes the geometric mean of the two.
    """
    rules: Doubles
    """The probability of the straight rule, and of the inverted one."""


class _Blocks(NamedTuple):
    """The candidate leaves of a batch, in order."""

    corners: GridCells
    heights: Longs
    widths: Longs
    owners: Longs
    """The block of each of `cells`."""
    cells: Longs


class _Counts(NamedTuple):
    links: Doubles
    """For each word pair of the grid."""
    sizes: tuple[Doubles, Doubles]
    """For each side, by word, how often it has each number of links."""
    rules: Doubles


def train_itg(grid: Grid, hmms: Models) -> Itg:
    """The HMMs give the first translation probabilities, and prune the chart in every round."""
    source, target = (np.outer(_occurrences(side), _FIRST_SIZES) for side in grid[:2])
    model = _normalised(hmms, (source, target), _FIRST_RULES * source.sum())
    for _ in range(ROUNDS):
        counts = _Counts(np.zeros(len(grid.pair_sources)), (0 * source, 0 * target), np.zeros(2))
        for group in batch_groups(grid):
            parses = map_on_cores(partial(_parse, grid, hmms, model), group)
            for batch, parse in zip(group, parses, strict=True):
                _add_counts(grid, batch, *parse, counts)
        model = _estimate(grid, hmms, counts)
    return model


def itg_links(grid: Grid, hmms: Models, model: Itg, batch: PairRange) -> tuple[Flags, Flags]:
    """The links that most derivations have. They are the same in both directions."""
    blocks, posteriors, _ = _parse(grid, hmms, model, batch)
    size = grid.cells.offsets[batch[1]] - grid.cells.offsets[batch[0]]
    links = np.bincount(blocks.cells, posteriors[blocks.owners], size) > _LINK_THRESHOLD
    return links, links


def _parse(
    grid: Grid, hmms: Models, model: Itg, batch: PairRange
) -> tuple[_Blocks, Doubles, Doubles]:
    """The candidate blocks, their posteriors, and the expected uses of the two binary rules."""
    forward, backward = link_posteriors(grid, hmms, batch, use_jumps=True)
    blocks = _blocks(grid, batch, np.maximum(forward, backward) > _LEAST_CHANCE)
    corners, odds = blocks.corners, _log_odds(grid, model, batch, blocks)
    offsets = grid.source.offsets[batch[0] : batch[1] + 1] - grid.source.offsets[batch[0]]

    # Every derivation has each source word once, so a factor for each keeps the weights in range.
    rows = offsets[corners.sentences - batch[0]] + corners.sources
    scales = np.zeros(offsets[-1])
    for down in range(MAX_BLOCK):
        tall = blocks.heights > down
        np.maximum.at(scales, rows[tall] + down, (odds / blocks.heights)[tall])
    sums = np.append(0, np.cumsum(scales))

    leaves = np.empty(len(odds), LEAF)
    leaves["start"], leaves["end"] = corners.sources, corners.sources + blocks.heights
    leaves["low"], leaves["high"] = corners.targets, corners.targets + blocks.widths
    leaves["weight"] = np.exp(odds - sums[rows + blocks.heights] + sums[rows])
    leaf_offsets = np.searchsorted(corners.sentences, np.arange(batch[0], batch[1] + 1))
    columns, chances = sizes(grid.target, np.arange(*batch)), (forward + backward) / 2
    pairs = Biparses(offsets, columns, leaves, leaf_offsets, np.exp(-scales), chances)
    return blocks, *expected_uses(frozen(pairs), model.rules, PRUNING)


def _blocks(grid: Grid, batch: PairRange, may_link: Flags) -> _Blocks:
    """Every run of cells that may be links, along a row or down a column."""
    numbers = np.flatnonzero(may_link)
    cells = GridCells.numbered(grid, batch, numbers)
    rows, columns = (sizes(side, cells.sentences) for side in grid[:2])
    fits = np.ones((len(numbers), 2, MAX_BLOCK), np.bool_)  # by corner, direction and length
    runs = (np.ones_like(columns), columns - cells.targets), (columns, rows - cells.sources)
    for downwards, (step, room) in enumerate(runs):
        for further in range(1, MAX_BLOCK):
            is_next = may_link[numbers + further * step * (further < room)] & (further < room)
            fits[:, downwards, further] = fits[:, downwards, further - 1] & is_next
    fits[:, 1, 0] = False  # a single cell is a run along its row
    corner, is_tall, extra = np.nonzero(fits)
    owners, steps = np.arange(len(extra)).repeat(extra + 1), np.where(is_tall, columns[corner], 1)
    places = np.arange(len(owners)) - offsets_of(extra + 1)[owners]
    inner = numbers[corner][owners] + steps[owners] * places
    corners = GridCells(*(each[corner] for each in cells))
    return _Blocks(corners, 1 + extra * is_tall, 1 + extra * (1 - is_tall), owners, inner)


def _log_odds(grid: Grid, model: Itg, batch: PairRange, blocks: _Blocks) -> Doubles:
    """How much likelier each block is than leaving its words unlinked."""
    pairs = grid.cells.values[grid.cells.offsets[batch[0]] + blocks.cells]
    words, straight = (grid.pair_sources[pairs], grid.pair_targets[pairs]), model.rules[0]
    firsts = np.searchsorted(blocks.owners, np.arange(len(blocks.widths)))
    odds = []
    for side, size in enumerate((blocks.widths, blocks.heights)):
        heads, head = model.heads[side], words[side][firsts]
        # An unlinked word also takes a straight rule, to join it to the rest.
        unlinked = straight * model.heads[1 - side][words[1 - side], 0]
        gains = np.log(model.translations[side].translations[pairs] / unlinked)
        own = np.log(heads[head, size] / (straight * heads[head, 0]))
        odds.append(own + np.bincount(blocks.owners, gains, len(size)))
    share = (np.sign(blocks.widths - blocks.heights) + 1) / 2  # that of the source's head
    combined: Doubles = share * odds[0] + (1 - share) * odds[1]
    return combined


def _add_counts(
    grid: Grid,
    batch: PairRange,
    blocks: _Blocks,
    posteriors: Doubles,
    uses: Doubles,
    counts: _Counts,
) -> None:
    pairs = grid.cells.values[grid.cells.offsets[batch[0]] + blocks.cells]
    owners, chances = blocks.owners, posteriors[blocks.owners]
    np.add.at(counts.links, pairs, chances)
    counts.rules[:] += uses
    sides = (grid.pair_sources, blocks.widths), (grid.pair_targets, blocks.heights)
    for table, (words, size) in zip(counts.sizes, sides, strict=True):
        np.add.at(table, (words[pairs], size[owners]), chances / size[owners])


def _estimate(grid: Grid, hmms: Models, counts: _Counts) -> Itg:
    tables = []
    for side, table in zip(grid[:2], counts.sizes, strict=True):
        occurrences = _occurrences(side)
        table[:, 0] = (occurrences - table.sum(axis=1)).clip(0)
        overall = table.sum(axis=0) + _FIRST_SIZES
        smoothed = table + _SIZE_PRIOR * overall / overall.sum()
        tables.append(smoothed * (occurrences / smoothed.sum(axis=1))[:, None])
    forward, backward = (
        estimate_translations(grid, hmm, counts.links, hmm.nulls.astype(float)) for hmm in hmms
    )
    return _normalised((forward, backward), (tables[0], tables[1]), counts.rules + _FIRST_RULES)


def _normalised(translations: Models, leaves: tuple[Doubles, Doubles], rules: Doubles) -> Itg:
    """Rule probabilities from counts. `rules` leaves out those that join unlinked words."""
    unlinked = leaves[0][:, 0].sum() + leaves[1][:, 0].sum()
    rules = rules + np.array([unlinked, 0])
    total = 2 * rules.sum()  # a binary tree has about as many leaves as inner nodes
    return frozen(Itg(translations, (leaves[0] / total, leaves[1] / total), rules / total))


def _occurrences(text: Ragged) -> Doubles:
    return np.bincount(text.values, minlength=1).clip(min=1).astype(np.float64)
