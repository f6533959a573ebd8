"""The two families of decoders, one for each driver. A decoder adds rules and scorers to one."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags, Floats, Longs, frozen
from motet_models.bundle import Bundle
from motet_models.lm.operations import OperationModel
from motet_models.rules.ranking import RuleEstimates
from motet_models.search.chart import Cells, Chart
from motet_models.search.further import OPERATION_MODEL
from motet_models.search.scorers.distortion import Distortion, LexicalisedReordering
from motet_models.search.scorers.language import (
    BottomUpLanguageModel,
    LeftToRightLanguageModel,
    rest_costs,
)
from motet_models.search.scorers.operations import Operations
from motet_models.search.scoring import Both, Scorer, Scorers
from motet_models.search.spec import DecoderInput, DecoderSettings, DecoderSpec, Driver
from motet_models.search.stacks import Spans, Stacks


class StackDecoderSpec(DecoderSpec):
    """Left to right, with distortion and lexicalised reordering."""

    language_scorer = LeftToRightLanguageModel

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        self.reordering = LexicalisedReordering.of(self.layout)
        self.early = Both(Distortion.of(self.layout), self.reordering)
        if OPERATION_MODEL in bundle:
            self.add_late(Operations.of(bundle.load(OPERATION_MODEL, OperationModel), self.layout))

    def rule_estimates(self, weights: Floats) -> RuleEstimates:
        context = weights[self.lm_feature] * rest_costs(self.table, self.lm)
        return RuleEstimates(context, self.reordering.outlooks(self.table, weights))

    def plan(self, task: DecoderInput) -> tuple[Driver, Scorers]:
        settings, spans = self.settings, Spans.sized(task.longest, self.table)
        limits = settings.distortion_limit, settings.ibm_window, settings.jump_limit
        return Stacks(*limits, self.lm, self.lm_feature, spans), Scorers(self.early, self.late)


class ChartDecoderSpec(DecoderSpec):
    """Bottom-up within a window, and glued from left to right."""

    language_scorer = BottomUpLanguageModel
    window: ClassVar[int]

    @abstractmethod
    def early(self, task: DecoderInput, starts: Longs, ends: Longs) -> Scorer:
        """The cheap scorers. The spans are those of `windows`."""

    def takes_slots(self, task: DecoderInput, starts: Longs, ends: Longs) -> Flags:
        """Which of those spans a rule with slots may cover."""
        return np.ones(len(starts), np.bool_)

    def plan(self, task: DecoderInput) -> tuple[Driver, Scorers]:
        spans = windows(task.text, self.window)
        is_open = frozen(self.takes_slots(task, *spans).reshape(-1, self.window))
        chart = Chart(is_open, Cells.sized(task.longest, self.table, self.window))
        return chart, Scorers(self.early(task, *spans), self.late)


def windows(text: Ragged, window: int) -> tuple[Longs, Longs]:
    """For each word and width, the span that ends with that word, cut to its sentence."""
    ends = np.arange(1, len(text.values) + 1).repeat(window)
    widths = np.tile(np.arange(1, window + 1), len(text.values))
    return np.maximum(ends - widths, text.offsets[:-1].repeat(text.lengths * window)), ends
