"""`btg-bound`: phrases merged straight or inverted, as their boundary words suggest."""

from collections.abc import Sequence

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.parts import TARGET_WORDS
from motet_models.reorder.boundary import (
    OrderModel,
    boundary_words,
    source_odds,
    train_order_model,
)
from motet_models.search.batch import Batch
from motet_models.search.chart import Cells, Chart
from motet_models.search.design import RULE_WEIGHTS, Design, Driver, Settings
from motet_models.search.scorers.language import BottomUpLanguageModel
from motet_models.search.scorers.order import ORDER_FEATURES, ORDER_START_STATE, MergeOrder
from motet_models.search.scoring import Scorers
from motet_shared.sentence import Sentence

SWAP_WINDOW = 15
PUNCTUATION = frozenset([*'，、：；。？！「」《》（）“”…,:;.?!()"«»،؛؟', "..."])
_ORDER_MODEL = "boundary-order"


class BoundaryBtg(Design):
    initial = Settings(RULE_WEIGHTS | {"order": 0.1, "inversions": 0.0}, pop_limit=30)

    def __init__(self, bundle: Bundle, settings: Settings) -> None:
        super().__init__(bundle, settings)
        self.language = BottomUpLanguageModel.of(self.lm, self.layout)
        self.order_model = bundle.load(_ORDER_MODEL, OrderModel)
        self.order_columns = (
            self.layout.features(*ORDER_FEATURES),
            self.layout.state(*ORDER_START_STATE),
        )

    @classmethod
    def train(cls, draft: Draft, corpus: AlignedCorpus) -> None:
        target_size = len(draft.load(TARGET_WORDS, Vocabulary))
        model = train_order_model(corpus, boundary_words(corpus.source), target_size)
        draft.save(_ORDER_MODEL, model)

    def plan(
        self, sentences: Sequence[Sentence], batch: Batch, longest: int
    ) -> tuple[Driver, Scorers]:
        barriers = [token in PUNCTUATION for sentence in sentences for token in sentence.tokens]
        cells = Cells.sized(longest, self.table, SWAP_WINDOW)
        chart = Chart(SWAP_WINDOW, np.array(barriers, np.bool_), cells)

        text, model = batch.sentences, self.order_model
        ends = np.arange(1, len(text.values) + 1).repeat(SWAP_WINDOW)
        widths = np.tile(np.arange(1, SWAP_WINDOW + 1), len(text.values))
        starts = np.maximum(ends - widths, text.offsets[:-1].repeat(text.lengths * SWAP_WINDOW))
        odds = source_odds(model, boundary_words(text), starts, ends).reshape(-1, SWAP_WINDOW, 2)
        order = MergeOrder(
            model.classifier.bias, frozen(odds), model.target_odds, *self.order_columns
        )
        return chart, Scorers(order, self.language)
