"""Reranks a recogniser's n-best list by minimum Bayes risk, among other features."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from motet_models.arrays.types import Doubles
from motet_models.lm.model import score_sentences
from motet_models.rescore.batch import NBestBatch
from motet_models.rescore.risk import expected_bleu
from motet_models.speech.lattice import LatticeSearch
from motet_shared.nbest import NBest

UNTUNED_WEIGHTS = {"recognizer": 1.0, "rank": -0.2, "risk": 4.0, "lm": 0.2, "length": 1.0}
END_TO_END = "speech-end-to-end"

_LOWEST_MARGIN = -1000.0
_LARGEST_SCORE = 1e300


class EndToEndWeights(Struct, frozen=True):
    """A log-linear model over the features of a hypothesis and of its translation."""

    weights: dict[str, float]


def hypothesis_features(
    hypotheses: Sequence[Sequence[str]],
    scores: Sequence[Mapping[str, float | None]],
    names: Sequence[str],
    language_model: LatticeSearch | None,
) -> NBest:
    """The features, in the hypotheses' order. Each score in `names` also gets its own column."""
    nothing, ranks = np.zeros(len(scores)), np.log1p(np.arange(len(scores)))
    recognizer = _margins(scores)
    if not recognizer.any():  # without scores, only the order is known
        recognizer = -2 * ranks
    nbest = NBest.of(hypotheses, recognizer)
    columns = {
        "recognizer": recognizer,
        "rank": ranks,
        "risk": expected_bleu(NBestBatch([nbest])),
        "lm": nothing,
        "length": np.diff(nbest.offsets),
    } | {f"score:{name}": _margins([{name: one.get(name)} for one in scores]) for name in names}
    if language_model:
        vocabulary, model = language_model
        columns["lm"] = score_sentences(model, vocabulary.encode(hypotheses))
    else:
        columns["length"] = nothing  # it only offsets the language model's liking for few words
    features = np.column_stack([*columns.values()]).astype(np.float32)
    return replace(nbest, names=tuple(columns), features=features)


def _margins(scores: Sequence[Mapping[str, float | None]]) -> Doubles:
    """Each hypothesis's sum, over the names, of its score less the best.

    A score that is missing or not finite counts as the worst. Only those that are given take time.
    """
    given: dict[str, dict[int, float]] = defaultdict(dict)
    for row, each in enumerate(scores):
        for name, score in each.items():
            if score is not None and math.isfinite(score):
                given[name][row] = max(-_LARGEST_SCORE, min(score, _LARGEST_SCORE))
    all_worst, above_worst = 0.0, [0.0] * len(scores)
    for values in given.values():
        best = max(values.values())
        worst = max(min(values.values()) - best, _LOWEST_MARGIN)
        all_worst += worst
        for row, value in values.items():
            above_worst[row] += max(value - best, _LOWEST_MARGIN) - worst
    return np.array([all_worst + each for each in above_worst])
