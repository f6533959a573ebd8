"""Phrases merged straight or inverted, as a MaxEnt model of the two blocks favours."""

from typing import ClassVar

import numpy as np

from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import Flags, Longs, frozen
from motet_models.bundle import Bundle, Draft
from motet_models.classify.maxent import MaxEnt
from motet_models.parts import vocabularies
from motet_models.reorder.annotated import annotated_spans
from motet_models.reorder.boundary import (
    OrderModel,
    SpanFeatures,
    boundary_words,
    source_odds,
    train_order_model,
)
from motet_models.reorder.bracketing import bracketing_logprobs, train_bracketing
from motet_models.search.families import ChartDecoderSpec
from motet_models.search.scorers.order import ORDER_FEATURES, ORDER_START_STATE, MergeOrder
from motet_models.search.scorers.spans import SpanScores
from motet_models.search.scoring import Scorer, ScorerPair
from motet_models.search.spec import DecoderInput, DecoderSettings, DecoderTrainingData

PUNCTUATION = frozenset([*'，、：；。？！「」《》（）“”…,:;.?!()"«»،؛؟', "..."])
_BRACKETING = "bracketing"


class BoundaryBtg(ChartDecoderSpec):
    """`btg-bound`: the model sees the blocks' boundary words (Xiong et al. 2006)."""

    initial = ChartDecoderSpec.initial.with_weights({"order": 0.1, "inversions": 0.0})
    window = 15
    order_part: ClassVar[str] = "boundary-order"

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        self.order_model = bundle.load(self.order_part, OrderModel)
        self.order_feature = self.layout.features(*ORDER_FEATURES)
        self.order_column = self.layout.state(*ORDER_START_STATE)

    @staticmethod
    def span_features(source: DecoderTrainingData | DecoderInput) -> SpanFeatures:
        return boundary_words(source.text)

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        size = len(vocabularies(draft)[1])
        draft.save(cls.order_part, train_order_model(data.corpus, cls.span_features(data), size))

    def takes_slots(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Flags:
        marks = [token in PUNCTUATION for sentence in batch.sentences for token in sentence.tokens]
        marks_before = offsets_of(marks)
        return np.equal(marks_before[starts], marks_before[ends])

    def cheap(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Scorer:
        model, columns = self.order_model, (self.order_feature, self.order_column)
        odds = source_odds(model, self.span_features(batch), starts, ends)
        odds = frozen(odds.reshape(-1, self.window, 2))
        return MergeOrder(model.classifier.bias, odds, model.target_odds, *columns)


class AnnotatedBtg(BoundaryBtg):
    """`btg-lar`: it also sees their head words, head tags and categories."""

    order_part = "annotated-order"

    @staticmethod
    def span_features(source: DecoderTrainingData | DecoderInput) -> SpanFeatures:
        return annotated_spans(source.text, source.trees)


class BracketingBtg(BoundaryBtg):
    """`btg-unibrack`: a second model says how likely each span is to stay in one piece."""

    initial = BoundaryBtg.initial.with_weights({_BRACKETING: 0.05})

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        self.bracketing = bundle.load(_BRACKETING, MaxEnt)
        self.bracketing_feature = self.layout.features(_BRACKETING)

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        super().train(draft, data)
        draft.save(_BRACKETING, train_bracketing(data.corpus, data.trees, cls.window))

    def cheap(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Scorer:
        logprobs = bracketing_logprobs(self.bracketing, batch.text, batch.trees, starts, ends)
        brackets = SpanScores(frozen(logprobs.reshape(-1, self.window)), self.bracketing_feature)
        return ScorerPair(super().cheap(batch, starts, ends), brackets)
