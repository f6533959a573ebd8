"""The operation-sequence model, for translations that grow to the right."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.types import Floats, Ints, frozen
from motet_models.arrays.vocabulary import END
from motet_models.lm.model import SENTENCE_START, advance
from motet_models.lm.operations import OperationModel, score_phrases, write_word
from motet_models.rules.table import RuleTable, source_sides, target_sides
from motet_models.search.forest import Edge
from motet_models.search.scoring import Layout, Search, charge, rule_of
from motet_shared.nbest import UNLINKED

OPERATIONS_FEATURE = "operations"


class Operations(NamedTuple):
    """Its state is the model's, and the last linked position in the sentence."""

    model: OperationModel
    feature: int
    column: int

    @staticmethod
    def of(model: OperationModel, layout: Layout) -> "Operations":
        return Operations(
            model, layout.features(OPERATIONS_FEATURE), layout.state(SENTENCE_START, -1)
        )

    def guesses(self, table: RuleTable) -> Floats:
        links = frozen(table.links.astype(np.int32))
        return score_phrases(self.model, source_sides(table), target_sides(table), links)

    def prepare(self, search: Search, edge: Edge) -> None:
        pass

    def score(self, search: Search, edge: Edge, state: Ints) -> float:
        previous, rule = search.forest.states[edge.left], rule_of(search, edge.option)
        total, context, last = (
            0.0,
            previous[self.column] + 0,
            search.start + previous[self.column + 1],
        )
        for symbol in range(rule.first_symbol, rule.last_symbol):
            link, word = search.table.links[symbol], search.table.symbols[symbol].word
            position = UNLINKED if link == UNLINKED else edge.start + link
            logprob, context = write_word(
                self.model, context, search.batch.sentences.values, last, position, word
            )
            total, last = total + logprob, last if link == UNLINKED else position
        if edge.final:
            total += advance(self.model.lm, context, END)[0]
        state[self.column], state[self.column + 1] = context, last - search.start
        return charge(search, self.feature, total)
