"""`ghkm`: string to tree. Rules build labelled pieces of the target's tree (Galley et al. 2006)."""

from motet_models.arrays.table import Table
from motet_models.arrays.types import Ints, Longs
from motet_models.bundle import Bundle, Draft
from motet_models.parts import vocabularies
from motet_models.rules.gapped import MAX_SPAN
from motet_models.rules.ghkm import extract_ghkm
from motet_models.rules.table import for_every_rule
from motet_models.search.families import ChartDecoderSpec
from motet_models.search.scorers.glue import GlueCount
from motet_models.search.scorers.labels import LabelScorer
from motet_models.search.scoring import Scorer, ScorerPair
from motet_models.search.spec import DecoderInput, DecoderSettings, DecoderTrainingData

_LABEL_WEIGHTS = {"mismatches": -0.05, "merges": 0.05, "inversions": 0.0, "labelling": 0.02}


class Ghkm(ChartDecoderSpec):
    initial = ChartDecoderSpec.initial.with_weights({"glue": -0.05, **_LABEL_WEIGHTS})
    grammar_part = "ghkm"
    window = MAX_SPAN

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        labels, merges = bundle.load("ghkm-labels", Ints), bundle.load("ghkm-merges", Table)
        glue = GlueCount(self.layout.features("glue"))
        self.scorers = ScorerPair(glue, LabelScorer.of(labels, merges, self.layout))

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        corpus, trees = data.word_aligned or data.corpus, data.target_treebank.trees
        rules, labels, merges = extract_ghkm(corpus, trees, vocabularies(draft))
        draft.save("ghkm-labels", for_every_rule(cls.save_rules(draft, rules), labels))
        draft.save("ghkm-merges", merges)

    def cheap(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Scorer:
        return self.scorers
