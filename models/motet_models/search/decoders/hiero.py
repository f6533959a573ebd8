"""`hiero`: rules with up to two gaps, and glue (Chiang 2007)."""

from motet_models.arrays.types import Longs
from motet_models.bundle import Bundle, Draft
from motet_models.parts import vocabularies
from motet_models.rules.gapped import MAX_SPAN
from motet_models.rules.hierarchical import extract_hierarchical
from motet_models.search.families import ChartDecoderSpec
from motet_models.search.scorers.glue import GlueCount
from motet_models.search.scoring import Scorer
from motet_models.search.spec import DecoderInput, DecoderSettings, DecoderTrainingData


class Hiero(ChartDecoderSpec):
    initial = ChartDecoderSpec.initial.with_weights({"glue": 0.0, "phrases": 0.0})
    grammar_part = "hierarchical"
    window = MAX_SPAN

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        self.glue = GlueCount(self.layout.features("glue"))

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        rules = extract_hierarchical(data.combined, vocabularies(draft), prune=data.prune).rules
        cls.save_rules(draft, rules, merges=False)

    def cheap(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Scorer:
        return self.glue
