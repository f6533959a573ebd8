"""`dep-hiero` and `dep-btg`: those decoders with a language model of the target's dependencies."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.types import Longs
from motet_models.bundle import Bundle, Draft
from motet_models.lm.dependency import DependencyModel, train_dependency_model
from motet_models.parts import vocabularies
from motet_models.rules.dependency import find_phrases, rule_structures
from motet_models.rules.table import Grammar, RuleTable, for_every_rule
from motet_models.search.decoders.btg import BoundaryBtg
from motet_models.search.decoders.hiero import EXAMPLE_SPANS, Hiero
from motet_models.search.families import ChartDecoderSpec
from motet_models.search.scorers.dependency import DEPENDENCY_FEATURE, DependencyLanguageModel
from motet_models.search.spec import DecoderSettings, DecoderTrainingData

_WEIGHTS = {DEPENDENCY_FEATURE: 0.02, "lm": 0.09, "words": 0.27}


class _WithDependencies(ChartDecoderSpec):
    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        model = bundle.load(DEPENDENCY_FEATURE, DependencyModel)
        structures = bundle.load(f"{self.grammar_part}-structures", NDArray[np.int8])
        self.add_costly(DependencyLanguageModel.of(model, structures, self.layout))

    @staticmethod
    @abstractmethod
    def examples(table: RuleTable, data: DecoderTrainingData) -> Longs:
        """For each rule, the place in the target text whose tree it takes."""

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        super().train(draft, data)
        trees, table = data.target_treebank.trees, draft.load(cls.grammar_part, Grammar).table
        size = len(vocabularies(draft)[1])
        draft.save(DEPENDENCY_FEATURE, train_dependency_model(data.corpus.target, trees, size))
        structures = rule_structures(table, trees, cls.examples(table, data))
        draft.save(f"{cls.grammar_part}-structures", structures)


class DependencyHiero(_WithDependencies, Hiero):
    initial = Hiero.initial.with_weights(_WEIGHTS)

    @staticmethod
    def examples(table: RuleTable, data: DecoderTrainingData) -> Longs:
        return for_every_rule(table, EXAMPLE_SPANS[data])


class DependencyBtg(_WithDependencies, BoundaryBtg):
    initial = BoundaryBtg.initial.with_weights(_WEIGHTS)

    @staticmethod
    def examples(table: RuleTable, data: DecoderTrainingData) -> Longs:
        return find_phrases(table.rules, table.symbols, data.corpus.target)
