"""Chooses a strategy and its members by BLEU on held-out examples. The faster wins a tie."""

from collections.abc import Callable, Mapping
from functools import cache
from math import inf, sqrt

import numpy as np

from motet_models.arrays.types import Doubles, Floats
from motet_models.optimize.bleu import corpus_bleu
from motet_shared.bootstrap import bootstrap_difference
from motet_shared.cards import ModelCard
from motet_shared.strategy import Strategy

_CONFIDENCE = 0.2
"""The confidence needed to prefer a slower strategy. It is low, since `best` is for quality."""
_PARSER_COST = 0.1
"""The BLEU that a decoder must add if it reads trees, since parsing takes as long as all else."""


def fastest_unbeaten(statistics: Mapping[str, Floats]) -> str:
    """Of strategies given fastest first, the first that the highest scorer does not beat."""
    leader = max(statistics.values(), key=corpus_bleu)
    return next(name for name, rows in statistics.items() if not beats(leader, rows))


def select_members(
    card: ModelCard, plan: Strategy, measure: Callable[[Strategy], Floats]
) -> Strategy:
    """Forward selection: from the fastest system, adds the one that gains most, while any does.

    A system gains less beside more others, so its last gain bounds its next, and it is tried again
    only while that is the highest (Minoux 1978).
    """
    first, *others = (decoding.system for decoding in plan.decodings)

    @cache
    def bleu(members: frozenset[str]) -> float:
        parsing = _PARSER_COST * any(map(card.needs_tree, members))
        return corpus_bleu(measure(plan.only(members))) - parsing

    members, gains = frozenset([first]), dict.fromkeys(others, inf)
    while gains and gains[leader := max(gains, key=gains.__getitem__)] > 0:
        gain = bleu(members | {leader}) - bleu(members)
        if gain == gains[leader]:
            members |= {leader}
            del gains[leader]
        else:
            gains[leader] = gain
    return plan.only(members)


def beats(one: Floats, other: Floats) -> bool:
    """Whether a paired bootstrap's interval clears a margin, which is wider for fewer examples."""
    if not len(one):
        return False
    gain = bootstrap_difference(other, one, _bleu_of_total, confidence=_CONFIDENCE)
    return gain.low > 2 / sqrt(len(one))


def _bleu_of_total(total: Doubles) -> float:
    return corpus_bleu(total[None].astype(np.float32))
