"""`phrase`: phrases in any order within a distortion limit (Koehn et al. 2003)."""

from motet_models.arrays.types import Floats
from motet_models.bundle import Bundle
from motet_models.search.design import RULE_WEIGHTS, Design, Driver, Settings, Task
from motet_models.search.scorers.distortion import (
    REORDERING_FEATURES,
    Distortion,
    LexicalisedReordering,
)
from motet_models.search.scorers.language import LeftToRightLanguageModel
from motet_models.search.scoring import Both, Scorers
from motet_models.search.stacks import Spans, Stacks


class Phrase(Design):
    initial = Settings(
        RULE_WEIGHTS | dict.fromkeys(REORDERING_FEATURES, 0.06) | {"distortion": 0.03}
    )

    def __init__(self, bundle: Bundle, settings: Settings) -> None:
        super().__init__(bundle, settings)
        self.language = LeftToRightLanguageModel.of(self.lm, self.layout)
        self.reordering = LexicalisedReordering.of(self.layout)
        self.scorers = Scorers(Both(Distortion.of(self.layout), self.reordering), self.language)

    def outlooks(self, weights: Floats) -> Floats:
        return self.reordering.outlooks(self.table, weights)

    def plan(self, task: Task) -> tuple[Driver, Scorers]:
        limits = self.settings.distortion_limit, self.settings.ibm_window
        spans = Spans.sized(task.longest, self.table)
        return Stacks(*limits, self.lm, self.language.feature, spans), self.scorers
