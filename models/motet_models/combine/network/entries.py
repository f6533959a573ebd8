"""The hypotheses that enter a sentence's networks, and the votes that each of them carries."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Flags, Floats, Ints, frozen
from motet_models.combine.markers import shared_markers
from motet_models.combine.pool import margins_of
from motet_models.rescore.batch import NBestBatch
from motet_models.rescore.risk import expected_bleu
from motet_shared.nbest import NBest, merge


class NetworkEntries(NamedTuple):
    """Distinct hypotheses by falling expected BLEU, so that the first are the best backbones."""

    nbest: NBest
    """Its scores are the expected BLEU."""
    posteriors: Doubles
    """A row for each hypothesis, and a column for each system. An absent system's is 0."""
    ballots: Floats
    """Each hypothesis's mean posterior, then how far each system's is above that.

    So a system that is absent counts as one that votes with the rest.
    """
    spellings: list[str]
    """Each word as aligners compare it, such as without its case."""
    forms: Ints
    """For each word, the first with the same spelling."""
    aligned: Ragged
    """The hypotheses as forms."""
    pinned: Flags
    """Which words are markers that every hypothesis holds."""


def gather_entries(
    items: Sequence[Mapping[str, NBest]],
    shares: Mapping[str, float],
    spell: Callable[[str], str] = str,
) -> list[NetworkEntries]:
    """The entries of each item. `shares` weights every system, and an item may lack some."""
    if not items:
        return []
    merged, posteriors, ballots = zip(*(_count(lists, shares) for lists in items), strict=True)
    batch = NBestBatch(merged)
    agreement = expected_bleu(batch).astype(np.float32)
    gathered = []
    for index, (start, end) in enumerate(pairwise(batch.bounds.tolist())):
        order = (-agreement[start:end]).argsort(kind="stable")
        nbest = merged[index].take(order).with_scores(agreement[start:end][order])
        spellings, firsts = [*map(spell, nbest.words)], dict[str, int]()
        forms = np.array([firsts.setdefault(one, at) for at, one in enumerate(spellings)], np.int32)
        aligned = Ragged(forms[nbest.tokens], nbest.offsets.astype(np.int64))
        pinned = shared_markers(nbest)
        votes = posteriors[index][order], ballots[index][order]
        gathered.append(frozen(NetworkEntries(nbest, *votes, spellings, forms, aligned, pinned)))
    return gathered


def _count(
    lists: Mapping[str, NBest], shares: Mapping[str, float]
) -> tuple[NBest, Doubles, Floats]:
    merged, places = merge(list(lists.values()), features=False)
    columns, present = list(shares), np.array([name in lists for name in shares])
    posteriors = np.zeros((len(merged), len(shares)))
    for (name, one), rows in zip(lists.items(), places, strict=True):
        masses = np.exp(margins_of(one))
        posteriors[rows, columns.index(name)] = masses / masses.sum()
    weights = present * [*shares.values()]
    mean = posteriors @ (weights / weights.sum())
    ballots = np.column_stack((mean, (posteriors - mean[:, None]) * present)).astype(np.float32)
    return merged.with_scores(np.log(mean)), posteriors, ballots
