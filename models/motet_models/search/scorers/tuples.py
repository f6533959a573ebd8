"""An n-gram model over the tuples that rules are made of."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.types import Floats, Ints
from motet_models.arrays.vocabulary import END
from motet_models.lm.model import (
    EMPTY_CONTEXT,
    SENTENCE_START,
    NgramModel,
    advance,
    advance_over,
    prefetch_arcs,
)
from motet_models.rules.table import RuleTable
from motet_models.search.forest import Edge
from motet_models.search.scoring import Layout, Search, charge

TUPLE_FEATURE = "tuple-lm"


class TupleModel(NamedTuple):
    lm: NgramModel
    parts: Ragged
    """Each rule as the model's symbols."""


class TupleLanguageModel(NamedTuple):
    lm: NgramModel
    parts: Ragged
    feature: int
    column: int

    @staticmethod
    def of(model: TupleModel, layout: Layout) -> "TupleLanguageModel":
        feature = layout.features(TUPLE_FEATURE)
        return TupleLanguageModel(*model, feature, layout.state(SENTENCE_START))

    def rest_costs(self, table: RuleTable) -> Floats:
        return _without_context(self.lm, self.parts)

    def prepare(self, search: Search, edge: Edge) -> None:
        first = self.parts.values[self.parts.offsets[search.ranking.options[edge.option].rule]]
        prefetch_arcs(self.lm, search.forest.states[edge.left, self.column], first)

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        rule, (symbols, offsets) = search.ranking.options[edge.option].rule, self.parts
        context = search.forest.states[edge.left, self.column] + 0
        total, context = advance_over(self.lm, context, symbols[offsets[rule] : offsets[rule + 1]])
        if edge.final:
            total += advance(self.lm, context, END)[0]
        state[self.column] = context
        return charge(search, self.feature, total)


@kernel
def _without_context(lm: NgramModel, parts: Ragged) -> Floats:
    scores = np.empty(len(parts.offsets) - 1, np.float32)
    for rule in range(len(scores)):
        scores[rule] = advance_over(lm, EMPTY_CONTEXT, row_of(parts, rule))[0]
    return scores
