"""`dep-hiero` and `dep-btg`: those decoders, building well-formed target dependency structures."""

import numpy as np

from motet_models.arrays.types import Ints, Longs, frozen
from motet_models.bundle import Bundle, Draft
from motet_models.lm.dependency import (
    DependencyModel,
    lone_logprobs,
    train_dependency_model,
    word_tags,
)
from motet_models.parts import vocabularies
from motet_models.rules.dependency import Structures, rule_structures
from motet_models.rules.hierarchical import extract_hierarchical
from motet_models.rules.table import Grammar, for_every_rule
from motet_models.search.decoders.btg import BoundaryBtg
from motet_models.search.decoders.hiero import Hiero
from motet_models.search.families import ChartDecoderSpec
from motet_models.search.forest import NONE
from motet_models.search.scorers.dependency import (
    EMPTY_STRUCTURE,
    DependencyLanguageModel,
    IllFormedRules,
)
from motet_models.search.spec import DecoderSettings, DecoderTrainingData

WORD_MODEL, _TAG_MODEL = "dependency-lm", "dependency-tags"
_WEIGHTS = {
    WORD_MODEL: 0.02,
    _TAG_MODEL: 0.02,
    "ill-formed": -0.03,
    "undefined": -0.03,
    "lm": 0.09,
    "words": 0.27,
}
_UNTAGGED_WORDS = 100
"""How many of the commonest words stay themselves in the model of tags."""


class _WithDependencies(ChartDecoderSpec):
    """Two dependency language models: one of words, and a less sparse one of their tags."""

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        heads, shares = bundle.load(f"{self.grammar_part}-dependencies", Structures)
        self.add_costly(IllFormedRules(shares, self.layout.features("ill-formed")))
        undefined = self.layout.features("undefined")
        for name in (WORD_MODEL, _TAG_MODEL):
            model, symbols = (
                bundle.load(name, DependencyModel),
                bundle.load(f"{name}-symbols", Ints),
            )
            self.add_costly(
                DependencyLanguageModel(
                    model,
                    symbols,
                    frozen(lone_logprobs(model, symbols, True)),
                    heads,
                    joins_glue=True,
                    scores_stops=True,
                    feature=self.layout.features(name),
                    undefined_feature=undefined if name == WORD_MODEL else NONE,
                    column=self.layout.state(*EMPTY_STRUCTURE),
                )
            )

    @classmethod
    def save_structures(
        cls, draft: Draft, data: DecoderTrainingData, examples: Longs | None
    ) -> None:
        text, trees = data.corpus.target, data.target_treebank.trees
        table, size = draft.load(cls.grammar_part, Grammar).table, len(vocabularies(draft)[1])
        structures = rule_structures(table, text, trees, examples)
        draft.save(f"{cls.grammar_part}-dependencies", structures)
        for name, symbols in (
            (WORD_MODEL, np.arange(size, dtype=np.int32)),
            (_TAG_MODEL, word_tags(text, trees, size, _UNTAGGED_WORDS)),
        ):
            model = train_dependency_model(text.mapped(symbols), trees, int(symbols.max()) + 1)
            draft.save(name, model)
            draft.save(f"{name}-symbols", symbols)


class DependencyHiero(_WithDependencies, Hiero):
    initial = Hiero.initial.with_weights(_WEIGHTS)
    grammar_part = "well-formed"

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        trees = data.target_treebank.trees
        rules, examples = extract_hierarchical(data.combined, vocabularies(draft), trees)
        table = cls.save_rules(draft, rules, merges=False)
        cls.save_structures(draft, data, for_every_rule(table, examples))


class DependencyBtg(_WithDependencies, BoundaryBtg):
    initial = BoundaryBtg.initial.with_weights(_WEIGHTS)

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        super().train(draft, data)
        cls.save_structures(draft, data, None)
