"""`ghkm`: string to tree. Rules build labelled pieces of the target's tree (Galley et al. 2006)."""

from msgspec.structs import replace

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import Table
from motet_models.arrays.types import Flags, Ints, Longs
from motet_models.bundle import Bundle, Draft
from motet_models.parts import vocabularies
from motet_models.rules.ghkm import extract_ghkm
from motet_models.rules.table import for_every_rule
from motet_models.search.chart import ChartDriver
from motet_models.search.families import ChartDecoderSpec
from motet_models.search.labelled_chart import LabelledChart
from motet_models.search.scorers.glue import GlueCount
from motet_models.search.scorers.labels import LabelScorer
from motet_models.search.scoring import Scorer, ScorerPair, Scorers
from motet_models.search.spec import DecoderInput, DecoderSettings, DecoderTrainingData, Driver
from motet_models.syntax.constituents import constituents_of

_ROOTS, _FITS = "ghkm-roots", "ghkm-fits"
_WEIGHTS = {
    "phrase-backward": 0.07,
    "lexical-backward": 0.06,
    "phrase-forward": 0.03,
    "lexical-forward": 0.01,
    "root-probability": 0.012,
    "labelled-forward": 0.05,
    "rare": -0.1,
    "wordless": -0.05,
    "glue": -0.13,
    "phrases": -0.02,
    "words": 0.16,
}
_SOFT_WINDOW = 10


class Ghkm(ChartDecoderSpec):
    initial = replace(ChartDecoderSpec.initial.with_weights(_WEIGHTS), table_limit=40)
    grammar_part = "ghkm"
    window = 20

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        self.glue = GlueCount(self.layout.features("glue"))
        if _ROOTS in bundle:
            self.labels = LabelScorer.hard(bundle.load(_ROOTS, Ints), self.layout)
            self.fits, self.widest = bundle.load(_FITS, Ragged), self.window
        else:  # an older model, with one labelling for each rule
            labels, merges = bundle.load("ghkm-labels", Ints), bundle.load("ghkm-merges", Table)
            self.labels = LabelScorer.soft(labels, merges, self.layout)
            self.fits, self.widest = Ragged.of([]), _SOFT_WINDOW

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        nodes = constituents_of(data.target_treebank.trees, data.corpus.target.offsets)
        found = extract_ghkm(data.combined, nodes, vocabularies(draft))
        table = cls.save_rules(draft, found.rules, merges=False)
        draft.save(_ROOTS, for_every_rule(table, found.roots))
        draft.save(_FITS, found.fits)

    def cheap(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Scorer:
        return ScorerPair(self.glue, self.labels)

    def takes_slots(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Flags:
        return ends - starts <= self.widest

    def plan(self, batch: DecoderInput) -> tuple[Driver, Scorers]:
        chart, scorers = super().plan(batch)
        assert isinstance(chart, ChartDriver)
        return LabelledChart.of(chart.is_open, chart.cells, self.fits, self.labels.column), scorers
