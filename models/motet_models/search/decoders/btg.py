"""Phrases merged straight or inverted, as a MaxEnt model of the two blocks favours."""

from typing import ClassVar

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Longs, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.classify.maxent import MaxEnt
from motet_models.parts import TARGET_WORDS
from motet_models.reorder.annotated import annotated_spans
from motet_models.reorder.boundary import (
    Describe,
    OrderModel,
    boundary_words,
    source_odds,
    train_order_model,
)
from motet_models.reorder.bracketing import bracketing_logprobs, train_bracketing
from motet_models.search.chart import Cells, Chart
from motet_models.search.design import RULE_WEIGHTS, Design, Driver, Lesson, Settings, Task
from motet_models.search.scorers.language import BottomUpLanguageModel
from motet_models.search.scorers.order import ORDER_FEATURES, ORDER_START_STATE, MergeOrder
from motet_models.search.scorers.spans import SpanScores
from motet_models.search.scoring import Both, Scorers

SWAP_WINDOW = 15
PUNCTUATION = frozenset([*'，、：；。？！「」《》（）“”…,:;.?!()"«»،؛؟', "..."])
_BRACKETING = "bracketing"


class BoundaryBtg(Design):
    """`btg-bound`: the model sees the blocks' boundary words (Xiong et al. 2006)."""

    initial = Settings(RULE_WEIGHTS | {"order": 0.1, "inversions": 0.0}, pop_limit=30)
    order_part: ClassVar[str] = "boundary-order"

    def __init__(self, bundle: Bundle, settings: Settings) -> None:
        super().__init__(bundle, settings)
        self.language = BottomUpLanguageModel.of(self.lm, self.layout)
        self.order_model = bundle.load(self.order_part, OrderModel)
        self.order_columns = (
            self.layout.features(*ORDER_FEATURES),
            self.layout.state(*ORDER_START_STATE),
        )

    @staticmethod
    def describer(source: Lesson | Task) -> Describe:
        return boundary_words(source.text)

    @classmethod
    def train(cls, draft: Draft, lesson: Lesson) -> None:
        if cls.order_part not in draft:
            size = len(draft.load(TARGET_WORDS, Vocabulary))
            draft.save(
                cls.order_part, train_order_model(lesson.corpus, cls.describer(lesson), size)
            )

    def plan(self, task: Task) -> tuple[Driver, Scorers]:
        barriers = [
            token in PUNCTUATION for sentence in task.sentences for token in sentence.tokens
        ]
        cells = Cells.sized(task.longest, self.table, SWAP_WINDOW)
        model = self.order_model
        odds = source_odds(model, self.describer(task), *windows(task.text))
        odds = frozen(odds.reshape(-1, SWAP_WINDOW, 2))
        order = MergeOrder(model.classifier.bias, odds, model.target_odds, *self.order_columns)
        return Chart(SWAP_WINDOW, np.array(barriers, np.bool_), cells), Scorers(
            order, self.language
        )


class AnnotatedBtg(BoundaryBtg):
    """`btg-lar`: it also sees their head words, head tags and categories."""

    order_part = "annotated-order"

    @staticmethod
    def describer(source: Lesson | Task) -> Describe:
        return annotated_spans(source.text, source.trees)


class BracketingBtg(BoundaryBtg):
    """`btg-unibrack`: a second model says how likely each span is to stay in one piece."""

    initial = Settings(BoundaryBtg.initial.weights | {_BRACKETING: 0.05}, pop_limit=30)

    def __init__(self, bundle: Bundle, settings: Settings) -> None:
        super().__init__(bundle, settings)
        self.bracketing = bundle.load(_BRACKETING, MaxEnt)
        self.bracketing_feature = self.layout.features(_BRACKETING)

    @classmethod
    def train(cls, draft: Draft, lesson: Lesson) -> None:
        super().train(draft, lesson)
        draft.save(_BRACKETING, train_bracketing(lesson.corpus, lesson.trees, SWAP_WINDOW))

    def plan(self, task: Task) -> tuple[Driver, Scorers]:
        chart, (order, language) = super().plan(task)
        logprobs = bracketing_logprobs(self.bracketing, task.text, task.trees, *windows(task.text))
        brackets = SpanScores(frozen(logprobs.reshape(-1, SWAP_WINDOW)), self.bracketing_feature)
        return chart, Scorers(Both(order, brackets), language)


def windows(text: Ragged) -> tuple[Longs, Longs]:
    """For each word and width, the span that ends with that word, cut to its sentence."""
    ends = np.arange(1, len(text.values) + 1).repeat(SWAP_WINDOW)
    widths = np.tile(np.arange(1, SWAP_WINDOW + 1), len(text.values))
    return np.maximum(ends - widths, text.offsets[:-1].repeat(text.lengths * SWAP_WINDOW)), ends
