"""Pooling: one list of all that the systems propose, with features that say who proposed what."""

from collections.abc import Mapping, Sequence

import numpy as np

from motet_models.arrays.types import Doubles, Floats, Longs
from motet_shared.nbest import NBest, merge

CONSENSUS = "consensus"
VOTES, RANKS = "votes", "ranks"
_LOWEST_MARGIN = -20.0
"""Margins are clipped here, since lower ones would swamp the other features."""


def margins_of(nbest: NBest) -> Floats:
    """Each score less the list's best. Raw scores are not comparable between systems."""
    margins: Floats = np.maximum(nbest.scores - nbest.scores.max(), _LOWEST_MARGIN)
    return margins


def pool(lists: Mapping[str, NBest]) -> NBest:
    """The merged list, unranked. Each score is the log of the mean posterior over the systems."""
    return _with_origins(lists, *merge(list(lists.values())))


def concatenate(lists: Mapping[str, NBest]) -> NBest:
    """As `pool`, but it also keeps the features that only some of the systems have.

    Where no system with such a feature lists a hypothesis, it has the value of a first choice.
    """
    merged, places = merge(list(lists.values()))
    columns: dict[str, Doubles] = {}
    for one, rows in reversed([*zip(lists.values(), places, strict=True)]):
        for name, values in zip(one.names, one.features.T, strict=True):
            if name not in merged.names:
                columns.setdefault(name, np.full(len(merged), values[0]))[rows] = values
    if columns:
        merged = merged.with_features([*columns], np.column_stack([*columns.values()]))
    return _with_origins(lists, merged, places)


def _with_origins(lists: Mapping[str, NBest], merged: NBest, places: Sequence[Longs]) -> NBest:
    present, margins, posteriors = np.zeros((3, len(lists), len(merged)))
    for system, (one, rows) in enumerate(zip(lists.values(), places, strict=True)):
        margin = margins_of(one)
        masses = np.exp(margin)
        present[system, rows] = 1
        margins[system] = margin.min()  # an unlisted hypothesis gets the system's worst margin
        margins[system, rows] = margin
        posteriors[system, rows] = masses / masses.sum()
    consensus = np.log(posteriors.mean(axis=0))
    names = [f"{kind}:{name}" for kind in ("from", "margin") for name in lists]
    columns = np.vstack((present, margins, consensus)).T
    return merged.with_features([*names, CONSENSUS], columns).with_scores(consensus)


def vote(lists: Mapping[str, NBest]) -> NBest:
    """The merged list, where each input votes for its first and gives 1 / rank to each."""
    merged, places = merge(list(lists.values()), features=False)
    ranks = np.zeros((len(lists), len(merged)))
    for voter, rows in enumerate(places):
        ranks[voter, rows] = 1 / np.arange(1, len(rows) + 1)
    votes = ranks == 1
    names = [VOTES, RANKS, *(f"{kind}:{name}" for kind in (VOTES, RANKS) for name in lists)]
    return merged.with_features(names, np.vstack((votes.sum(0), ranks.sum(0), votes, ranks)).T)
