"""`hiero`: rules with up to two gaps, and glue (Chiang 2007)."""

from weakref import WeakKeyDictionary

from motet_models.arrays.types import Longs
from motet_models.bundle import Bundle, Draft
from motet_models.rules.gapped import MAX_SPAN
from motet_models.rules.hierarchical import extract_hierarchical
from motet_models.search.families import ChartDecoderSpec
from motet_models.search.scorers.glue import Glue
from motet_models.search.scoring import Scorer
from motet_models.search.spec import (
    RULE_WEIGHTS,
    DecoderInput,
    DecoderSettings,
    DecoderTrainingData,
    vocabularies,
)

EXAMPLE_SPANS = WeakKeyDictionary[DecoderTrainingData, Longs]()
"""Where the rules of a lesson came from, kept while it lasts so that they are extracted once."""


class Hiero(ChartDecoderSpec):
    initial = DecoderSettings(RULE_WEIGHTS | {"glue": 0.0, "phrases": 0.0}, pop_limit=60)
    grammar_part = "hierarchical"
    window = MAX_SPAN

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        self.glue = Glue(self.layout.features("glue"))

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        if data not in EXAMPLE_SPANS:
            rules, EXAMPLE_SPANS[data] = extract_hierarchical(data.corpus, vocabularies(draft))
            cls.save_rules(draft, rules, merges=False)

    def early(self, task: DecoderInput, starts: Longs, ends: Longs) -> Scorer:
        return self.glue
