"""Confidence: a logistic model, fitted on dev, of a translation's word overlap with a reference.

Each strategy has different features, so the signals come from a baseline n-best list, which is
decoded in the same way whatever the strategy.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from motet_shared.cards import ModelCard
from motet_shared.documents import SentenceLayout
from motet_shared.nbest import NBest
from motet_shared.strategy import Decoding

_BASELINE_SIZE = 20


def baseline_decoding(card: ModelCard) -> Decoding:
    fast = card.strategies.get("fast")
    return replace(fast.decodings[0] if fast else Decoding(card.fallbacks[0]), nbest=_BASELINE_SIZE)


def signals(layout: SentenceLayout, answer: NBest, baseline_nbest: NBest) -> dict[str, float]:
    words, length = answer.hypothesis(0), len(layout.written)
    overlaps = [
        overlap(words, baseline_nbest.hypothesis(rank)) for rank in range(len(baseline_nbest))
    ]
    baseline_length = max(len(baseline_nbest.hypothesis(0)), 1)
    features = zip(baseline_nbest.names, baseline_nbest.features[0].tolist(), strict=True)
    return {
        "bias": 1.0,
        "shortness": 1 / length,
        "log-length": math.log(length),
        "length-ratio": math.log((len(words) + 1) / (length + 1)),
        "unknown-share": len(layout.unknown) / length,
        "agreement": overlaps[0],
        "consensus": sum(overlaps) / len(overlaps),
        "margin": math.log1p(abs(baseline_nbest.scores[0] - baseline_nbest.scores[:2][-1])),
        "spread": math.log1p(abs(baseline_nbest.scores[0] - baseline_nbest.scores[-1])),
        # asinh tames a fixed penalty, such as the language model's for a word it has not seen.
        **{f"{name}/word": math.asinh(value / baseline_length) for name, value in features},
    }


def confidence(weights: Mapping[str, float], values: Mapping[str, float]) -> float:
    odds = sum(weights.get(name, 0.0) * value for name, value in values.items())
    return (1 + math.tanh(odds / 2)) / 2


def overlap(first: Sequence[str], second: Sequence[str]) -> float:
    """The F1 score of two bags of words."""
    total = len(first) + len(second)
    return 2 * (Counter(first) & Counter(second)).total() / total if total else 1.0
