"""The two families of decoders, one for each driver. A decoder adds rules and scorers to one."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags, Floats, Longs, frozen
from motet_models.bundle import Bundle, Draft
from motet_models.lm.model import NgramModel
from motet_models.parts import LANGUAGE_MODEL
from motet_models.rules.ranking import RuleEstimates
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.table import RuleTable
from motet_models.search.chart import ChartCells, ChartDriver
from motet_models.search.scorers.distortion import Distortion, LexicalisedReordering
from motet_models.search.scorers.language import (
    BottomUpLanguageModel,
    LeftToRightLanguageModel,
    context_gains,
)
from motet_models.search.scoring import Scorer, ScorerPair, Scorers
from motet_models.search.spec import DecoderInput, DecoderSettings, DecoderSpec, Driver
from motet_models.search.stacks import SpanTables, StackDriver

_SHARED_WEIGHTS = {
    "phrase-backward": 0.04,
    "lexical-backward": 0.03,
    "phrase-forward": 0.05,
    "lexical-forward": 0.04,
    "words": 0.2,
    "phrases": 0.05,
    "unknown": 1.0,
    "lm": 0.1,
}


class StackDecoderSpec(DecoderSpec):
    """Left to right, with distortion and lexicalised reordering."""

    initial = DecoderSettings(_SHARED_WEIGHTS, distortion_limit=10, ibm_window=10)
    language_scorer = LeftToRightLanguageModel

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        self.reordering = LexicalisedReordering.of(self.layout)
        self.cheap = ScorerPair(Distortion(self.layout.features("distortion")), self.reordering)

    @classmethod
    def save_rules(cls, draft: Draft, rules: RuleSet, merges: bool = True) -> RuleTable:
        table, lm = super().save_rules(draft, rules, merges), draft.load(LANGUAGE_MODEL, NgramModel)
        draft.save(f"{cls.grammar_part}-context-gains", context_gains(table, lm))
        return table

    def rule_estimates(self, bundle: Bundle, weights: Floats) -> RuleEstimates:
        part = f"{self.grammar_part}-context-gains"  # which an older model lacks
        gains = bundle.load(part, Floats) if part in bundle else context_gains(self.table, self.lm)
        context = weights[self.lm_feature] * gains
        return RuleEstimates(context, self.reordering.best_scores(self.table, weights))

    def plan(self, batch: DecoderInput) -> tuple[Driver, Scorers]:
        settings, spans = self.settings, SpanTables.sized(batch.longest, self.table)
        limits = settings.distortion_limit, settings.ibm_window, settings.jump_limit
        driver = StackDriver(*limits, self.lm, self.lm_feature, spans)
        return driver, Scorers(self.cheap, self.costly)


class ChartDecoderSpec(DecoderSpec):
    """Bottom-up within a window, and glued from left to right."""

    initial = DecoderSettings(_SHARED_WEIGHTS, pop_limit=60)
    language_scorer = BottomUpLanguageModel
    window: ClassVar[int]

    @abstractmethod
    def cheap(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Scorer:
        """The scorers that run on every queued candidate. The spans are those of `windows`."""

    def takes_slots(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Flags:
        """Which of those spans a rule with slots may cover."""
        return np.ones(len(starts), np.bool_)

    def plan(self, batch: DecoderInput) -> tuple[Driver, Scorers]:
        spans = windows(batch.text, self.window)
        is_open = frozen(self.takes_slots(batch, *spans).reshape(-1, self.window))
        chart = ChartDriver(is_open, ChartCells.sized(batch.longest, self.table, self.window))
        return chart, Scorers(self.cheap(batch, *spans), self.costly)


def windows(text: Ragged, window: int) -> tuple[Longs, Longs]:
    """For each word and width, the span that ends with that word, cut to its sentence."""
    ends = np.arange(1, len(text.values) + 1).repeat(window)
    widths = np.tile(np.arange(1, window + 1), len(text.values))
    return np.maximum(ends - widths, text.offsets[:-1].repeat(text.lengths * window)), ends
