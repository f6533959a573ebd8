"""A decoder's rules, scorers and default weights."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol, Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from motet_models.align.combined import CombinedCorpus
from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.compiled import compiled_method
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Floats, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.lm.model import NgramModel
from motet_models.parts import LANGUAGE_MODEL, PHRASES, TARGET_WORDS
from motet_models.rules.backfill import with_missing_words
from motet_models.rules.ranking import OPTION, Ranking, RuleEstimates
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.table import Grammar, RuleTable, build_grammar
from motet_models.search.cubes import Beam
from motet_models.search.extra_models import extra_models
from motet_models.search.scorers.language import (
    LM_FEATURE,
    BottomUpLanguageModel,
    LeftToRightLanguageModel,
    MappedModel,
)
from motet_models.search.scoring import (
    CostlyPair,
    CostlyScorer,
    Layout,
    RestCostScorer,
    Scorers,
    Search,
)
from motet_models.syntax.treebank import Treebank
from motet_models.syntax.trees import Trees, pack_trees
from motet_shared.nbest import Weights
from motet_shared.sentence import Sentence

_NO_OPTIONS = frozen(Ranking(np.zeros(1, OPTION), np.zeros(2, np.int32)))


class DecoderSettings(Struct, frozen=True):
    """A system's weights and search limits, as a model stores them."""

    weights: dict[str, float]
    pop_limit: int = 100
    table_limit: int = 20
    distortion_limit: int = 6
    ibm_window: int = 4
    jump_limit: int = 0
    """0 is unlimited."""

    def with_weights(self, weights: Weights) -> Self:
        """These settings with some weights added or changed."""
        return replace(self, weights={**self.weights, **weights})


class Driver(Protocol):
    """Decides which cubes go in which bins."""

    def bin_count(self, length: int) -> int:
        """The most bins that a sentence can fill."""

    def cube_count(self, pop_limit: int) -> int:
        """The most cubes that one bin can be offered."""

    @compiled_method
    def drive(self, search: Search, scorers: Scorers, beam: Beam) -> None:
        """Grows the sentence's forest."""


@dataclass(frozen=True, eq=False)
class DecoderTrainingData:
    """The aligned corpus and trees that a decoder is trained on."""

    corpus: AlignedCorpus
    source_treebank: Treebank
    target_treebank: Treebank
    word_aligned: AlignedCorpus | None = None
    """The same pairs, for a model that does better without an alignment made in characters."""
    further_links: Sequence[Ragged] = ()
    """The links of the same pairs under each further alignment."""
    prune: bool = False
    """Whether a grammar may leave out the rules that are seldom of use."""

    @property
    def combined(self) -> CombinedCorpus:
        """The corpus under all its alignments, from which rules are extracted."""
        source, target, links = self.corpus
        return CombinedCorpus(source, target, [links, *self.further_links])

    @property
    def text(self) -> Ragged:
        return self.corpus.source

    @property
    def trees(self) -> Trees:
        return self.source_treebank.trees


@dataclass(frozen=True)
class DecoderInput:
    """A batch to translate. Its `text` and `trees` mirror those of DecoderTrainingData."""

    sentences: Sequence[Sentence]
    text: Ragged
    longest: int
    ranking: Ranking = _NO_OPTIONS
    """The rules on offer, for a driver that makes its own of them."""

    @cached_property
    def trees(self) -> Trees:
        return pack_trees([each.tree for each in self.sentences], self.text.lengths.tolist())


class DecoderSpec(ABC):
    """A decoder. Subclasses make their scorers in `__init__`, from `self.layout`."""

    initial: ClassVar[DecoderSettings]
    grammar_part: ClassVar[str] = PHRASES
    language_scorer: ClassVar[type[LeftToRightLanguageModel | BottomUpLanguageModel]]

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        self.settings = settings
        self.table, rule_features = bundle.load(self.grammar_part, Grammar)
        self.lm = bundle.load(LANGUAGE_MODEL, NgramModel)
        self.layout = Layout(rule_features)
        words = frozen(np.arange(len(bundle.load(TARGET_WORDS, Vocabulary)), dtype=np.int32))
        main = self.language_scorer.of(LM_FEATURE, MappedModel(self.lm, words), self.layout)
        self.lm_feature = main.feature
        self.costly: CostlyScorer = main
        self.extra_scorers: list[RestCostScorer] = []
        for name, model in extra_models(bundle):
            self.add_costly(self.language_scorer.of(name, model, self.layout))

    def add_costly(self, scorer: RestCostScorer) -> None:
        self.costly = CostlyPair(self.costly, scorer)
        self.extra_scorers.append(scorer)

    @classmethod  # noqa: B027 (a decoder may need no parts of its own)
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        """Saves the parts that only this decoder needs."""

    @classmethod
    def save_rules(cls, draft: Draft, rules: RuleSet, merges: bool = True) -> RuleTable:
        if cls.grammar_part != PHRASES and PHRASES in draft:
            rules = with_missing_words(rules, draft.load(PHRASES, Grammar))
        lm = draft.load(LANGUAGE_MODEL, NgramModel)
        grammar = build_grammar(rules, draft.load(TARGET_WORDS, Vocabulary), lm, merges)
        draft.save(cls.grammar_part, grammar)
        return grammar.table

    def rule_estimates(self, bundle: Bundle, weights: Floats) -> RuleEstimates:
        return RuleEstimates(*np.zeros((2, len(self.table.rules)), np.float32))

    @abstractmethod
    def plan(self, batch: DecoderInput) -> tuple[Driver, Scorers]:
        """The driver and scorers for one batch."""
