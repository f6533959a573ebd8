"""The operation-sequence model, for translations that grow to the right."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.types import Floats, Ints, frozen
from motet_models.arrays.vocabulary import END
from motet_models.lm.model import SENTENCE_START, advance
from motet_models.lm.operations import OperationModel, score_phrases, score_word
from motet_models.rules.table import RuleTable, source_sides, target_sides
from motet_models.search.forest import Edge
from motet_models.search.scoring import Layout, Search, charge, rule_of
from motet_shared.nbest import UNLINKED

OPERATIONS_FEATURE = "operations"


class OperationScorer(NamedTuple):
    """Scores operations. Its state is the model's, and the last linked source position."""

    model: OperationModel
    feature: int
    column: int

    @staticmethod
    def of(model: OperationModel, layout: Layout) -> "OperationScorer":
        feature = layout.features(OPERATIONS_FEATURE)
        return OperationScorer(model, feature, layout.state(SENTENCE_START, -1))

    def rest_costs(self, table: RuleTable) -> Floats:
        links = frozen(table.links.astype(np.int32))
        return score_phrases(self.model, source_sides(table), target_sides(table), links)

    def prepare(self, search: Search, edge: Edge) -> None:
        pass

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        previous, rule = search.forest.states[edge.left], rule_of(search, edge.option)
        total, context = 0.0, previous[self.column] + 0
        last, source = search.start + previous[self.column + 1], search.batch.sentences.values
        for symbol in range(rule.first_symbol, rule.last_symbol):
            link, word = search.table.links[symbol], search.table.symbols[symbol].word
            position = UNLINKED if link == UNLINKED else edge.start + link
            logprob, context = score_word(self.model, context, source, last, position, word)
            total, last = total + logprob, last if link == UNLINKED else position
        if edge.final:
            total += advance(self.model.lm, context, END)[0]
        state[self.column], state[self.column + 1] = context, last - search.start
        return charge(search, self.feature, total)
