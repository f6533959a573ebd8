"""Counting and scoring rules, whichever extractor found them and in however many alignments."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.types import Doubles, Floats, Ints, Longs
from motet_models.lm.estimate import discounted
from motet_models.rules.ruleset import ORIENTATIONS

FEATURE_NAMES = ("phrase-backward", "lexical-backward", "phrase-forward", "lexical-forward")
_ORIENTATION_PRIOR = 2.0  # how many occurrences a more general distribution is worth


class Occurrences(NamedTuple):
    """One row for each time that a rule was found."""

    source_keys: Longs
    """Equal for equal source sides."""
    target_keys: Longs
    lexical: Floats
    """Two columns: the log lexical weight backward, and forward."""


class RuleCounts(NamedTuple):
    rule_of: Ints
    """For each occurrence, its rule. The other fields have one row for each rule."""
    examples: Ints
    """The occurrence with the likeliest inner alignment."""
    sources: Ints
    """The source side, as a dense number."""
    targets: Ints
    counts: Longs


def count_rules(occurrences: Occurrences) -> RuleCounts:
    sources, targets = numbered(occurrences.source_keys), numbered(occurrences.target_keys)
    rule_of = numbered(sources.astype(np.int64) << 32 | targets)
    counts = np.bincount(rule_of)

    quality = occurrences.lexical[:, 0] + occurrences.lexical[:, 1]
    best = np.full(len(counts), -np.inf, np.float32)
    np.maximum.at(best, rule_of, quality)
    likeliest = np.flatnonzero(quality == best[rule_of]).astype(np.int32)
    examples = np.zeros(len(counts), np.int32)
    np.maximum.at(examples, rule_of[likeliest], likeliest)
    return RuleCounts(rule_of, examples, sources[examples], targets[examples], counts)


def translation_features(occurrences: Occurrences, stats: RuleCounts) -> Floats:
    """A column for each of FEATURE_NAMES."""
    features = np.empty((len(stats.counts), len(FEATURE_NAMES)), np.float32)
    features[:, 0] = _kneser_ney(stats.counts, stats.targets, stats.sources)
    features[:, 1] = occurrences.lexical[stats.examples, 0]
    features[:, 2] = _kneser_ney(stats.counts, stats.sources, stats.targets)
    features[:, 3] = occurrences.lexical[stats.examples, 1]
    return features


def reordering_features(orientations: NDArray[np.int8], stats: RuleCounts) -> Floats:
    """The log-probability of each orientation, for each column of observed ones.

    Most rules are seen once, so each is smoothed with the counts of its two sides, and those
    with the whole corpus (Chen, Foster and Kuhn 2013).
    """
    features = np.empty((len(stats.counts), orientations.shape[1] * len(ORIENTATIONS)), np.float32)
    for column in range(features.shape[1]):
        neighbour, orientation = divmod(column, len(ORIENTATIONS))
        matching = stats.rule_of[orientations[:, neighbour] == orientation]
        seen = np.bincount(matching, minlength=len(stats.counts))
        overall = (len(matching) + 1) / (len(stats.rule_of) + len(ORIENTATIONS))
        prior = np.zeros(len(seen))
        for side in (stats.sources, stats.targets):
            shares = _smoothed(np.bincount(side, seen), np.bincount(side, stats.counts), overall)
            prior += shares[side] / 2
        features[:, column] = np.log(_smoothed(seen, stats.counts, prior))
    return features


def _smoothed(seen: Longs | Doubles, total: Longs | Doubles, prior: Doubles | float) -> Doubles:
    return (seen + _ORIENTATION_PRIOR * prior) / (total + _ORIENTATION_PRIOR)


def _kneser_ney(counts: Longs, given: Ints, predicted: Ints) -> Doubles:
    """log p(predicted side | given side), smoothed as by Foster, Kuhn and Johnson (2006)."""
    shares, reserves = discounted(counts, given, int(given.max(initial=0)) + 1)
    shares += reserves[given] * np.bincount(predicted)[predicted] / len(counts)
    return np.log(shares, out=shares)


def numbered(keys: Longs) -> Ints:
    """Dense numbers for keys, in less memory than `np.unique` would take."""
    order = np.argsort(keys)
    ordered = keys[order]
    numbers = np.zeros(len(keys), np.int32)
    numbers[order[1:]] = np.cumsum(ordered[1:] != ordered[:-1], dtype=np.int32)
    return numbers
