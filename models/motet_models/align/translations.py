"""A direction's translation probabilities: from expected counts, and into a lexicon."""

import numpy as np

from motet_models.align.direction import Direction
from motet_models.align.grid import Grid
from motet_models.align.lexicon import NULL_WORD, Lexicon, build_lexicon
from motet_models.arrays.types import Doubles, Ints, frozen

_UNSEEN_MASS = 5.0  # added to each word's count, so that a rare word cannot explain all around it
_SMALLEST = 1e-12
_LEXICON_FLOOR = 1e-4


def estimate_translations(
    grid: Grid, model: Direction, pair_counts: Doubles, null_counts: Doubles
) -> Direction:
    givens, _ = _pair_words(grid, model)
    totals = np.bincount(givens, pair_counts) + _UNSEEN_MASS
    translations = (pair_counts / totals[givens] + _SMALLEST).astype(np.float32)
    nulls = (null_counts / (null_counts.sum() + _UNSEEN_MASS) + _SMALLEST).astype(np.float32)
    return frozen(model._replace(translations=translations, nulls=nulls))


def lexicon_of(grid: Grid, model: Direction) -> Lexicon:
    givens, words = _pair_words(grid, model)
    kept = model.translations >= _LEXICON_FLOOR
    emitted = np.unique(model.emitted.values)
    return build_lexicon(
        np.concatenate((givens[kept], np.full_like(emitted, NULL_WORD))),
        np.concatenate((words[kept], emitted)),
        np.concatenate((model.translations[kept], model.nulls[emitted])),
    )


def _pair_words(grid: Grid, model: Direction) -> tuple[Ints, Ints]:
    """The given word and the emitted word of each pair."""
    if model.given_is_source:
        return grid.pair_sources, grid.pair_targets
    return grid.pair_targets, grid.pair_sources
