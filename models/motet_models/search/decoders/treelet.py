"""`treelet`: pairs of pieces of dependency trees, and an order model (Quirk et al. 2005)."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from motet_models.bundle import Bundle, Draft
from motet_models.parts import vocabularies
from motet_models.reorder.head_relative import PositionModel, position_odds, train_position_model
from motet_models.rules.dependency import head_final_structures
from motet_models.rules.table import FIRST_EXTRACTED_RULE
from motet_models.rules.treelets import extract_treelets
from motet_models.search.families import ChartDecoderSpec
from motet_models.search.scorers.language import BottomUpLanguageModel
from motet_models.search.scorers.positions import (
    JUMP_FEATURES,
    JUMP_START_STATE,
    PLACEMENT,
    POSITION_FEATURES,
    POSITION_START_STATE,
    BackwardJumps,
    HeadRelativeOrder,
)
from motet_models.search.scoring import ScorerPair, Scorers
from motet_models.search.spec import (
    DecoderInput,
    DecoderSettings,
    DecoderSpec,
    DecoderTrainingData,
    Driver,
)
from motet_models.search.treelet.driver import RULES_PER_WORD, TreeletDriver
from motet_models.search.treelet.insertions import Insertions
from motet_models.syntax.treelets import source_trees

_HEADS, _POSITIONS = "treelet-heads", "treelet-positions"
_WEIGHTS = {"side": 0.1, "position": 0.04, "inversions": -0.03, "inversion-distance": -0.01}


class Treelet(DecoderSpec):
    initial = replace(ChartDecoderSpec.initial.with_weights(_WEIGHTS), pop_limit=100)
    grammar_part = "treelets"
    language_scorer = BottomUpLanguageModel

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        self.heads = bundle.load(_HEADS, NDArray[np.int8])
        self.order_model = bundle.load(_POSITIONS, PositionModel)
        layout, rules = self.layout, self.table.rules
        self.columns = layout.features(*POSITION_FEATURES), layout.state(*POSITION_START_STATE)
        self.jumps = BackwardJumps(layout.features(*JUMP_FEATURES), layout.state(*JUMP_START_STATE))
        self.longest_target = int((rules["last_symbol"] - rules["first_symbol"]).max())

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        words = vocabularies(draft)
        rules, own_heads = extract_treelets(data.combined, data.trees.heads, words)
        table = cls.save_rules(draft, rules, merges=False)
        heads = head_final_structures(table)
        first = table.rules["last_symbol"][FIRST_EXTRACTED_RULE - 1]
        heads[first : first + len(own_heads)] = own_heads
        draft.save(_HEADS, heads)
        draft.save(_POSITIONS, train_position_model(data.corpus, data.trees, len(words[1])))

    def plan(self, batch: DecoderInput) -> tuple[Driver, Scorers]:
        trees = source_trees(batch.trees.heads, batch.text)
        placements = np.empty(FIRST_EXTRACTED_RULE + RULES_PER_WORD * batch.longest, PLACEMENT)
        treelets = self.table, batch.ranking, self.heads
        made = Insertions.sized(*treelets, placements, self.longest_target)
        odds = position_odds(self.order_model, batch.text, batch.trees, trees.heads)
        order = HeadRelativeOrder(odds, self.order_model.target_odds, placements, *self.columns)
        scorers = Scorers(ScorerPair(order, self.jumps), self.costly)
        return TreeletDriver.of(batch.text, trees, made), scorers
