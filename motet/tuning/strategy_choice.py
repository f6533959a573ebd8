"""Chooses among strategies by their BLEU on held-out examples. The faster wins a tie."""

from collections.abc import Callable, Mapping
from math import sqrt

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


def prune_decoders(
    card: ModelCard, plan: Strategy, measure: Callable[[Strategy], Floats]
) -> Strategy:
    """Tries removing each decoder, starting with the slowest, and keeps those that add BLEU."""
    bleu = corpus_bleu(measure(plan))
    for decoding in sorted(plan.decodings, key=lambda each: card.needs_tree(each.system))[::-1]:
        if len(plan.decodings) > 1:
            smaller = plan.without(decoding.system)
            found = corpus_bleu(measure(smaller))
            if found >= bleu - _PARSER_COST * card.needs_tree(decoding.system):
                plan, bleu = smaller, found
    return plan


def beats(one: Floats, other: Floats) -> bool:
    """Whether a paired bootstrap's interval clears a margin, which is wider for fewer examples."""
    if not len(one):
        return False
    gain = bootstrap_difference(other, one, _bleu_of_total, confidence=_CONFIDENCE)
    return gain.low > 2 / sqrt(len(one))


def _bleu_of_total(total: Doubles) -> float:
    return corpus_bleu(total[None].astype(np.float32))
