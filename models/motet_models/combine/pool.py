"""Pooling: one list of all that the systems propose, with features that say who proposed what."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from motet_shared.nbest import NBest, merge

CONSENSUS = "consensus"
_HOPELESS = -20.0
"""A margin at which a hypothesis has no chance. Lower ones would swamp the other features."""


def pool(lists: Mapping[str, NBest]) -> NBest:
    """The merged list, unranked. Each score is the log of the mean posterior over the systems.

    A system's scores count only against each other, never against another system's.
    """
    merged, places = merge(list(lists.values()))
    present, margins, posteriors = np.zeros((3, len(lists), len(merged)))
    for system, (one, rows) in enumerate(zip(lists.values(), places, strict=True)):
        margin = np.maximum(one.scores - one.scores.max(), _HOPELESS)
        masses = np.exp(margin)
        present[system, rows] = 1
        margins[system] = margin.min()  # what a system did not list is at best as good as its last
        margins[system, rows] = margin
        posteriors[system, rows] = masses / masses.sum()
    consensus = np.log(posteriors.mean(axis=0))
    names = [f"{kind}:{name}" for kind in ("from", "margin") for name in lists]
    described = merged.with_features(
        [*names, CONSENSUS], np.vstack((present, margins, consensus)).T
    )
    return replace(described, scores=consensus.astype(np.float32))
