"""Choosing among strategies by their BLEU on held-out examples. The cheaper wins a tie."""

from collections.abc import Callable, Mapping
from math import sqrt

import numpy as np

from motet_models.arrays.types import Doubles, Floats
from motet_models.tune.bleu import corpus_bleu
from motet_shared.bootstrap import bootstrap_difference
from motet_shared.strategy import Strategy

CLEARLY = 0.95
"""The confidence that it takes for a slower decoder to be `fast`."""
PROBABLY = 0.2
"""And for a dearer strategy to be `best`, where quality counts for more than cost."""


def cheapest_of_best(statistics: Mapping[str, Floats], confidence: float) -> str:
    """The first that the highest scorer does not beat."""
    leader = max(statistics.values(), key=corpus_bleu)
    return next(name for name, rows in statistics.items() if not beats(leader, rows, confidence))


def fewest_decoders(plan: Strategy, measure: Callable[[Strategy], Floats]) -> Strategy:
    """Leaves out, dearest first, each decoder that the strategy does as well without."""
    leader = measure(plan)
    for decoding in reversed(plan.decodings):
        if len(plan.decodings) > 1:
            smaller = plan.without(decoding.system)
            statistics = measure(smaller)
            if not beats(leader, statistics, PROBABLY):
                plan, leader = smaller, max(leader, statistics, key=corpus_bleu)
    return plan


def beats(one: Floats, other: Floats, confidence: float) -> bool:
    """Whether a paired bootstrap's interval clears a margin, which is wider for fewer examples."""
    if not len(one):
        return False
    gain = bootstrap_difference(other, one, _bleu_of_total, confidence=confidence)
    return gain.low > 2 / sqrt(len(one))


def _bleu_of_total(total: Doubles) -> float:
    return corpus_bleu(total[None].astype(np.float32))
