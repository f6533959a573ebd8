"""`smr`: statistical machine reordering (Costa-jussà and Fonollosa 2006).

The source is translated into itself in the target's order, over word classes. Tuples hold only
the short moves, so patterns with a gap propose the long ones first. Tuned weights then choose
among the orders that the two give together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from scipy.optimize import minimize

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Doubles, Longs
from motet_models.bundle import Bundle, Draft
from motet_models.reorder.move_model import fold_of
from motet_models.reorder.moves import target_order, target_places
from motet_models.reorder.orders import Order, distinct
from motet_models.reorder.patterns import PatternModel, train_patterns
from motet_models.search.scorers.tuples import TUPLE_FEATURE
from motet_models.views.class_translator import (
    ClassTranslators,
    train_translator,
    translator_prefix,
)
from motet_models.views.reordering import FOLDS, Reordering, original_words

_NAME, _WEIGHTS = "smr", "reordering-weights"
_FEATURES = TUPLE_FEATURE, "lm", "phrase-forward", "phrases"
_LONG_ORDERS, _SHORT_ORDERS = 3, 3
_TUNING_SENTENCES = 3000
_L2 = 0.01
_BREAK_COST = 0.5
"""In crossings: what it costs to part two neighbours, which a phrase might have held."""


@dataclass(frozen=True)
class _Hypotheses:
    """Those of sentence `i` are the rows from `offsets[i]` to `offsets[i + 1]`."""

    orders: list[tuple[int, ...]]
    features: Doubles
    offsets: Longs


class MachineReordering(Reordering):
    realigns = True  # a corpus in much the same order on both sides is easier to align

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        self._bundle, self._patterns = bundle, PatternModel(bundle, FOLDS)
        self._translators = ClassTranslators(bundle, _NAME, range(FOLDS))

    @classmethod
    def train(cls, draft: Draft, corpus: AlignedCorpus) -> None:
        words = original_words(draft)
        sentences = words.decode(corpus.source)
        classes = train_patterns(draft, corpus, words, FOLDS)
        folds = fold_of(corpus.source, FOLDS)
        for fold in range(FOLDS):
            rows = np.flatnonzero((folds != fold) | (folds == fold).all())
            seen = AlignedCorpus(*(side.take(rows) for side in corpus))
            scope = draft.scoped(translator_prefix(_NAME, fold))
            train_translator(scope, seen.source.mapped(classes), target_order(seen))

        step = len(sentences) // _TUNING_SENTENCES + 1
        sample = AlignedCorpus(*(side.take(range(0, len(sentences), step)) for side in corpus))
        draft.save(_WEIGHTS, _tuned_weights(cls(draft)._hypotheses(sentences[::step]), sample))

    def orders(self, sentences: Sequence[Sequence[str]], count: int) -> list[list[Order]]:
        found = self._hypotheses(sentences)
        scores = (found.features @ self._bundle.load(_WEIGHTS, Doubles)).tolist()
        ranked = []
        for tokens, rows in zip(sentences, pairwise(found.offsets.tolist()), strict=True):
            best_first = sorted(range(*rows), key=lambda row: -scores[row])
            orders = (
                Order(
                    found.orders[row], scores[row], found.orders[row] != tuple(range(len(tokens)))
                )
                for row in best_first
            )
            ranked.append(distinct(orders)[:count])
        return ranked

    def _hypotheses(self, sentences: Sequence[Sequence[str]]) -> _Hypotheses:
        text = self._words.encode(sentences)
        classed = text.mapped(self._patterns.classes)
        long = self._patterns.orders(text, sentences, _LONG_ORDERS)
        counts, moved = [*map(len, long)], list[list[int]]()
        for row, own in enumerate(long):
            classes = classed.row(row).tolist()
            moved += ([classes[at] for at in order.positions] for order in own)
        lists = self._translators.translate(
            moved, fold_of(text, FOLDS).repeat(counts), _SHORT_ORDERS
        )

        orders, features = [], []
        for first, nbest in zip(chain(*long), lists, strict=True):
            own_features = nbest.features[:, [*map(nbest.names.index, _FEATURES)]].tolist()
            for rank, row in enumerate(own_features):
                short = nbest.alignment(rank)
                orders.append(tuple(first.positions[at] for at in short))
                features.append([*row, first.score, first.moves, _descents(short)])
        offsets = offsets_of([*map(len, lists)])[offsets_of(counts)]
        return _Hypotheses(orders, np.reshape(features, (-1, len(_FEATURES) + 3)), offsets)


def _descents(positions: Sequence[int]) -> int:
    return sum(after < before for before, after in pairwise(positions))


def _loss(order: Sequence[int], places: Doubles) -> float:
    """The pairs of words whose links cross, and the cost of each move."""
    moved = places[list(order)]
    return float(np.triu(moved[:, None] > moved).sum()) + _BREAK_COST * _descents(order)


def _tuned_weights(found: _Hypotheses, corpus: AlignedCorpus) -> Doubles:
    """Those that minimise the expected loss."""
    places = np.split(target_places(corpus), corpus.source.offsets[1:-1])
    firsts, sizes = found.offsets[:-1], np.diff(found.offsets)
    owners = np.arange(len(sizes)).repeat(sizes)
    losses = np.array([*map(_loss, found.orders, (places[owner] for owner in owners))])
    features = found.features - found.features[firsts][owners]

    def risk(weights: Doubles) -> tuple[float, Doubles]:
        scores = features @ weights
        shares = np.exp(scores - np.maximum.reduceat(scores, firsts)[owners])
        shares /= np.add.reduceat(shares, firsts)[owners]
        expected = np.add.reduceat(shares * losses, firsts)
        gradient = (shares * (losses - expected[owners])) @ features / len(firsts)
        return expected.mean() + _L2 * weights @ weights, gradient + 2 * _L2 * weights

    return np.asarray(minimize(risk, np.zeros(features.shape[1]), jac=True).x)
