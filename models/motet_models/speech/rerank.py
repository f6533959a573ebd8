"""Reranks a recogniser's n-best list by minimum Bayes risk, among other features."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from motet_models.arrays.types import Doubles
from motet_models.lm.model import score_sentences
from motet_models.rescore.batch import NBestBatch
from motet_models.rescore.risk import expected_bleu
from motet_models.speech.lattice import LatticeSearch
from motet_shared.nbest import NBest

UNTUNED_WEIGHTS = {"recognizer": 1.0, "rank": -0.2, "risk": 4.0, "lm": 0.2, "length": 1.0}

_LOWEST_MARGIN = -1000.0
_LARGEST_SCORE = 1e300


def hypothesis_features(
    hypotheses: Sequence[Sequence[str]],
    scores: Sequence[Mapping[str, float | None]],
    names: Sequence[str],
    language_model: LatticeSearch | None,
) -> NBest:
    """The features, in the hypotheses' order. Each score in `names` also gets its own column."""
    given = sorted({name for each in scores for name in each})
    margins = {name: _margins([each.get(name) for each in scores]) for name in given}
    nothing, ranks = np.zeros(len(scores)), np.log1p(np.arange(len(scores)))
    recognizer = sum(margins.values(), nothing)
    if not recognizer.any():  # without scores, only the order is known
        recognizer = -2 * ranks
    nbest = NBest.of(hypotheses, recognizer)
    columns = {
        "recognizer": recognizer,
        "rank": ranks,
        "risk": expected_bleu(NBestBatch([nbest])),
        "lm": nothing,
        "length": np.diff(nbest.offsets),
    } | {f"score:{name}": margins.get(name, nothing) for name in names}
    if language_model:
        vocabulary, model = language_model
        columns["lm"] = score_sentences(model, vocabulary.encode(hypotheses))
    else:
        columns["length"] = nothing  # it only offsets the language model's liking for few words
    features = np.column_stack([*columns.values()]).astype(np.float32)
    return replace(nbest, names=tuple(columns), features=features)


def _margins(scores: Sequence[float | None]) -> Doubles:
    """Each score less the best. One that is missing or not finite counts as the worst."""
    values = np.array([math.nan if score is None else score for score in scores])
    finite = np.isfinite(values)
    if not finite.any():
        return np.zeros(len(values))
    values = np.where(finite, values, values[finite].min()).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
    margins: Doubles = np.maximum(values - values.max(), _LOWEST_MARGIN)
    return margins
