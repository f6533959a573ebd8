"""Moore's (2005) linear model of whole alignments, trained by MERT on gold links (MSRA 2010).

Its features are his association scores and measures of order, and also the HMMs' posteriors
and the words' frequencies.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from motet_models.align.aligner import Alignment, Models, link_posteriors
from motet_models.align.grid import Grid, GridCells, PairRange, batches, sizes
from motet_models.align.link_mert import AlignmentLists, minimise_errors
from motet_models.align.link_search import STRUCTURE, Candidates, best_alignments
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Flags, Floats, Longs, frozen

WEIGHTS = {
    "links": -0.71,
    "association": 0.26,
    "link-probability": 0.42,
    "source-frequency": -0.31,
    "target-frequency": -0.31,
    "forward": 0.53,
    "backward": 0.53,
    "agreement": 0.37,
    "diagonal-neighbours": -0.09,
    "backward-jumps": 0.03,
    "backward-distance": -0.01,
    "one-to-many": 0.2,
    "many-to-one": 0.2,
    "gaps": -0.35,
}
"""Those to use without gold links, and to start from with them.

They are the mean of those that `benchmarks.alignment` learns from the odd lines of two gold sets:
Tsinghua's Chinese-English, and the Kyoto Free Translation Task's Japanese-English.
"""
BEAM = 4
TRAINING_BEAM = 30
TRAINING_ROUNDS = 6

_LINK_FEATURES = len(WEIGHTS) - len(STRUCTURE)
_LEAST_POSTERIOR = 0.02
_DISCOUNT = 0.4
_MOST_GOLD_PAIRS = 1000  # ample for so few weights
_FEW_GOLD_PAIRS = 20
"""With this many, half of MERT's change is kept. It overfits smaller sets."""


class GoldLinks(NamedTuple):
    """The true links of some consecutive sentence pairs."""

    first_sentence: int
    links: Ragged


class _Links(NamedTuple):
    """The candidate links of a batch."""

    candidates: Candidates
    cells: Longs
    features: Doubles


class DiscriminativeAligner:
    def __init__(self, alignment: Alignment, directional: Models) -> None:
        self._grid, self._agreeing, self._directional = alignment.grid, alignment.hmms, directional
        self._word_pairs = _word_pair_features(alignment)
        self.weights = np.array([*WEIGHTS.values()])

    def links(self, batch: PairRange) -> tuple[Flags, Flags]:
        """The best alignment's, which are the same in both directions."""
        found, offsets = self._candidates(batch), self._grid.cells.offsets
        chosen, _, scores = _search(found, self.weights, BEAM)
        best = scores.argmax(axis=1).repeat(np.diff(found.candidates.offsets))
        links = np.zeros(offsets[batch[1]] - offsets[batch[0]], np.bool_)
        links[found.cells] = chosen[best, np.arange(len(best))]
        return links, links

    def train(self, gold: GoldLinks) -> None:
        """Aligns the gold pairs, optimises on all lists so far, and repeats. Keeps the best."""
        links = gold.links.take(range(min(gold.links.row_count, _MOST_GOLD_PAIRS)))
        batch = gold.first_sentence, gold.first_sentence + links.row_count
        found = self._candidates(batch)
        is_gold = GridCells.linked(links, batch[0]).flags(self._grid, batch)[found.cells]
        weights, random, rounds, tried = self.weights, np.random.default_rng(0), [], []
        for left in reversed(range(TRAINING_ROUNDS)):
            rounds.append(_lists(found, weights, is_gold, links.lengths // 2))
            tried.append((rounds[-1].error_rate(weights), weights))
            if left:
                merged = AlignmentLists(*(np.hstack(each) for each in zip(*rounds, strict=True)))
                weights = minimise_errors(merged, weights, random)
                weights *= np.linalg.norm(self.weights) / np.linalg.norm(weights)
        _, best = min(tried, key=lambda each: each[0])
        self.weights += (
            (best - self.weights) * links.row_count / (links.row_count + _FEW_GOLD_PAIRS)
        )

    def _candidates(self, batch: PairRange) -> _Links:
        grid = self._grid
        forward, backward = link_posteriors(grid, self._directional, batch, use_jumps=True)
        agreed = np.mean(link_posteriors(grid, self._agreeing, batch, use_jumps=True), axis=0)
        numbers = np.flatnonzero(np.max((forward, backward, agreed), axis=0) > _LEAST_POSTERIOR)
        cells = GridCells.numbered(grid, batch, numbers)
        pairs = grid.cells.values[grid.cells.offsets[batch[0]] + numbers]
        posteriors = (each[numbers] for each in (forward, backward, agreed))
        neighbours = _diagonal_neighbours(grid, cells, numbers, agreed)
        columns = np.ones(len(pairs)), self._word_pairs[pairs], *posteriors, neighbours
        offsets = np.searchsorted(cells.sentences, np.arange(batch[0], batch[1] + 1))
        candidates = frozen(Candidates(offsets, cells.sources, cells.targets))
        return _Links(candidates, numbers, np.column_stack(columns))


def _search(found: _Links, weights: Doubles, beam: int) -> tuple[Flags, Doubles, Doubles]:
    gains, lengths = found.features @ weights[:_LINK_FEATURES], np.diff(found.candidates.offsets)
    best_first = np.lexsort((-gains, np.arange(len(lengths)).repeat(lengths)))
    return best_alignments(found.candidates, gains, best_first, weights[_LINK_FEATURES:], beam)


def _lists(found: _Links, weights: Doubles, is_gold: Flags, gold_sizes: Longs) -> AlignmentLists:
    chosen, structures, _ = _search(found, weights, TRAINING_BEAM)
    columns = np.column_stack((found.features, is_gold, np.ones(len(is_gold))))
    spans = map(slice, found.candidates.offsets[:-1], found.candidates.offsets[1:])
    # An unused place in a beam is the empty alignment, which is as good a member as any.
    sums: Doubles = np.stack([chosen[:, span] @ columns[span] for span in spans])
    sums[..., -1] += gold_sizes[:, None]
    return AlignmentLists(np.dstack((sums[..., :-2], structures)), sums[..., -2:])


def _diagonal_neighbours(
    grid: Grid, cells: GridCells, numbers: Longs, posteriors: Floats
) -> Doubles:
    """For each cell, the sum of the posteriors one word earlier on both sides, and one later."""
    rows, columns = (sizes(side, cells.sentences) for side in grid[:2])
    neighbours = np.zeros(len(numbers))
    for step in (-1, 1):
        row, column = cells.sources + step, cells.targets + step
        is_inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        neighbours += is_inside * posteriors[numbers + is_inside * step * (columns + 1)]
    return neighbours


def _frequencies(text: Ragged) -> Floats:
    """For each word, from 0 if it occurs once to 1 for the commonest."""
    logs = np.log(np.bincount(text.values, minlength=1).clip(min=1))
    return np.asarray(logs / max(logs.max(), 1), np.float32)


def _word_pair_features(alignment: Alignment) -> Floats:
    """For each word pair, its log-likelihood ratio, link probability and words' frequencies.

    The ratio is a share of the highest that each word has, so that weights suit any corpus.
    """
    grid, total = alignment.grid, alignment.grid.source.row_count
    sides = (grid.source, grid.pair_sources), (grid.target, grid.pair_targets)
    are_first = [_first_in_sentence(text) for text, _ in sides]
    together = _cooccurrences(grid, *are_first)
    source, target = (
        np.bincount(text.values, firsts).astype(float)[words]
        for (text, words), firsts in zip(sides, are_first, strict=True)
    )
    ratios = log_likelihood_ratios(together, source, target, total)
    shares = np.zeros(len(ratios))
    for _, words in sides:
        highest = np.ones(words.max(initial=0) + 1)
        np.maximum.at(highest, words, ratios)
        shares += ratios / highest[words] / 2

    linked = GridCells.linked(alignment.corpus.links).flags(grid, (0, total))
    link_counts = np.bincount(grid.cells.values[linked], minlength=len(ratios))
    probabilities = ((link_counts - _DISCOUNT) / together).clip(0, 1)
    frequencies = (_frequencies(text)[words] for text, words in sides)
    return np.column_stack((shares, probabilities, *frequencies)).astype(np.float32)


def log_likelihood_ratios(both: Doubles, one: Doubles, other: Doubles, total: int) -> Doubles:
    """From the sentences with both words and with each (Dunning 1993). 0 if they seldom meet."""
    table = both, one - both, other - both, total - one - other + both
    margins = one, total - one, other, total - other
    ratios = sum(xlogy(each, each) for each in (*table, total)) - sum(xlogy(n, n) for n in margins)
    return np.where(both * total > one * other, ratios, 0.0)


def _first_in_sentence(text: Ragged) -> Flags:
    is_first = np.zeros(len(text.values), np.bool_)
    is_first[np.unique(text.owners << 32 | text.values, return_index=True)[1]] = True
    return is_first


def _cooccurrences(grid: Grid, first_sources: Flags, first_targets: Flags) -> Doubles:
    """How many sentence pairs have each word pair."""
    counts = np.zeros(len(grid.pair_sources))
    for batch in batches(grid.source, grid.target):
        pairs = grid.cells.values[slice(*grid.cells.offsets[list(batch)])]
        cells = GridCells.numbered(grid, batch, np.arange(len(pairs)))
        sources, targets = cells.tokens(grid.source, grid.target)
        np.add.at(counts, pairs[first_sources[sources] & first_targets[targets]], 1.0)
    return counts
