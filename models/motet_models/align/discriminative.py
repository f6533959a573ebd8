"""A link classifier over the generative models' posteriors of a link and its neighbours."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from motet_models.align.aligner import Alignment, link_posteriors
from motet_models.align.grid import GridCells, PairRange, sizes
from motet_models.arrays.types import Flags, Floats, Ints, Longs, frozen
from motet_models.classify.features import feature_keys, paired, summed_weights
from motet_models.classify.maxent import MaxEnt, train_maxent

_LEAST_POSTERIOR = 0.02
_LEVELS = np.array([_LEAST_POSTERIOR, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98])
_MOST_EXAMPLES = 400_000


class LinkLabels(NamedTuple):
    """Training labels for each cell of a batch."""

    is_link: Flags
    is_known: Flags


def train_classifier(
    alignment: Alignment, batches: Iterable[PairRange], label: Callable[[PairRange], LinkLabels]
) -> MaxEnt:
    keys, labels = [], []
    for batch in batches:
        numbers, features = _candidates(alignment, batch)
        is_link, is_known = (flags[numbers] for flags in label(batch))
        keys.append(features[is_known])
        labels.append(is_link[is_known])
        if sum(map(len, labels)) > _MOST_EXAMPLES:
            break
    return train_maxent(np.concatenate(keys), np.concatenate(labels), variance=0.3)


def classified_links(
    alignment: Alignment, classifier: MaxEnt, batch: PairRange
) -> tuple[Flags, Flags]:
    """Each target word's best link, and each source word's, if it is more likely than not."""
    grid = alignment.grid
    numbers, keys = _candidates(alignment, batch)
    odds = summed_weights(classifier, frozen(keys)) + classifier.bias

    def best_of_each(tokens: Longs) -> Flags:
        order = np.argsort(-odds, kind="stable")
        best = order[np.unique(tokens[order], return_index=True)[1]]
        return GridCells.numbered(grid, batch, numbers[best[odds[best] > 0]]).flags(grid, batch)

    sources, targets = GridCells.numbered(grid, batch, numbers).tokens(grid.source, grid.target)
    return best_of_each(targets), best_of_each(sources)


def _candidates(alignment: Alignment, batch: PairRange) -> tuple[Longs, Longs]:
    """The cells that some model finds plausible, and a row of feature keys for each."""
    grid = alignment.grid
    forward, backward = link_posteriors(grid, alignment.hmms, batch, use_jumps=True)
    lexical = link_posteriors(grid, alignment.ibm1, batch, use_jumps=False)
    mean = (forward + backward) / 2
    numbers = np.flatnonzero((mean > _LEAST_POSTERIOR) | (np.maximum(*lexical) > 0.25))
    cells = GridCells.numbered(grid, batch, numbers)
    rows, columns = (sizes(side, cells.sentences) for side in (grid.source, grid.target))

    def neighbours(down: int, across: int) -> Ints:
        """The likelier of the two cells that lie this far away."""
        best = np.zeros(len(numbers), np.float32)
        for sign in (1, -1):
            row, column = cells.sources + sign * down, cells.targets + sign * across
            inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
            beside = numbers + inside * sign * (down * columns + across)
            best = np.maximum(best, inside * mean[beside])
        return _level(best)

    own, (sources, targets) = _level(mean[numbers]), cells.tokens(grid.source, grid.target)
    distance = np.abs((cells.sources + 0.5) / rows - (cells.targets + 0.5) / columns)
    templates = [
        own,
        paired(_level(forward[numbers]), _level(backward[numbers])),
        paired(*(_level(posteriors[numbers]) for posteriors in lexical)),
        _level(distance),
        grid.cells.values[grid.cells.offsets[batch[0]] + numbers],
        grid.source.values[sources],
        grid.target.values[targets],
        *(neighbours(*step) for step in ((0, 1), (1, 0), (1, 1), (1, -1))),
    ]
    return numbers, feature_keys(templates)


def _level(probabilities: Floats) -> Ints:
    return np.searchsorted(_LEVELS, probabilities).astype(np.int32)
