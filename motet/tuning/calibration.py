"""Fits the weights of `explain`'s confidence to the dev set."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from msgspec.structs import replace
from scipy.optimize import least_squares
from scipy.special import expit
from threadpoolctl import threadpool_limits

from motet.corpus import Example
from motet.translator import Translator
from motet.tuning.strategy_runner import StrategyRunner
from motet_gateway.translation.confidence import baseline_decoding, overlap, signals
from motet_gateway.translation.strategies import (
    DEFAULT_STRATEGY,
    answer_names,
    find_strategy,
    sized_for,
)
from motet_models.arrays.types import Doubles
from motet_models.bundle import Draft
from motet_shared.documents import FinishOptions, TranslatedDocument
from motet_shared.languages import parse_pair
from motet_shared.stages import DECODE, FINISH, PARSE, NoOptions
from motet_shared.text import target_tokens

_MAX_EXAMPLES = 800
"""Enough to fit some twenty weights."""
_RIDGE = 0.3
_PRIOR = {"unknown-share": -4.0}
"""The weights that the fit is pulled towards. A narrow dev set may have no unknown word."""


def calibrate(draft: Draft, dev: Sequence[Example]) -> None:
    with Translator(draft) as translator:
        weights = fit_confidence(translator, draft.card.pair, dev)
    draft.card = replace(draft.card, confidence=weights)


def reference_overlap(target: str, text: str, references: Sequence[str]) -> float:
    """A text's mean word overlap with its references, which the confidence predicts."""
    words = target_tokens(target, text)
    return sum(overlap(words, target_tokens(target, each)) for each in references) / len(references)


def fit_confidence(translator: Translator, pair: str, dev: Sequence[Example]) -> dict[str, float]:
    source, target = parse_pair(pair)
    card = translator.card(source, target)
    sample = [dev[at] for at in np.random.default_rng(0).permutation(len(dev))[:_MAX_EXAMPLES]]
    prepared = zip(sample, translator.prepare(pair, [each.source for each in sample]), strict=True)
    usable = [(example, document) for example, document in prepared if document.sentences]
    if not usable:
        return {}
    documents = [document for _, document in usable]
    sentences = [sentence for document in documents for sentence in document.sentences]
    layouts = [layout for document in documents for layout in document.layouts]

    best = sized_for(find_strategy(card, DEFAULT_STRATEGY), size=1)
    baseline = baseline_decoding(card)
    if any(card.needs_tree(each.system) for each in (*best.decodings, baseline)):
        sentences = translator.call(PARSE, pair, NoOptions(), sentences)
    runner = StrategyRunner(
        card, sentences, lambda stage, *call: (translator.call(stage, pair, *call), None)
    )
    answers, _ = runner.run(best)[answer_names(best)[0]]
    baseline_lists = translator.call(DECODE, pair, baseline, sentences)
    remaining = iter(answers)
    items = [
        TranslatedDocument(each, tuple(islice(remaining, len(each.sentences))))
        for each in documents
    ]
    finished = translator.call(FINISH, pair, FinishOptions(), items)
    owners = [at for at, document in enumerate(documents) for _ in document.sentences]
    lengths = [len(sentence.tokens) for sentence in sentences]
    overlaps = [
        reference_overlap(target, each.text, example.references)
        for each, (example, _) in zip(finished, usable, strict=True)
    ]
    return _fit(list(map(signals, layouts, answers, baseline_lists)), owners, lengths, overlaps)


def _fit(
    rows: list[dict[str, float]], owners: list[int], lengths: list[int], overlaps: list[float]
) -> dict[str, float]:
    """Least squares on each text's confidence, the mean of its sentences' by their lengths."""
    values = np.array([list(row.values()) for row in rows])
    prior = np.array([_PRIOR.get(name, 0.0) for name in rows[0]])
    totals = np.bincount(owners, lengths)

    def residuals(weights: Doubles) -> Doubles:
        predicted = np.bincount(owners, expit(values @ weights) * lengths) / totals
        return np.concatenate((predicted - overlaps, _RIDGE * (weights - prior)))

    with threadpool_limits(1, "blas"):  # threads only slow down so small a problem
        fitted = least_squares(residuals, prior).x
    return dict(zip(rows[0], fitted.round(5).tolist(), strict=True))
