"""`hiero`: rules with up to two gaps, and glue (Chiang 2007)."""

from weakref import WeakKeyDictionary

from motet_models.arrays.types import Longs
from motet_models.bundle import Bundle, Draft
from motet_models.rules.gapped import MAX_SPAN
from motet_models.rules.hierarchical import extract_hierarchical
from motet_models.search.design import RULE_WEIGHTS, Lesson, Settings, Task, vocabularies
from motet_models.search.families import ChartDesign
from motet_models.search.scorers.glue import Glue
from motet_models.search.scoring import Scorer

EXAMPLE_SPANS = WeakKeyDictionary[Lesson, Longs]()
"""Where the rules of a lesson came from, kept while it lasts so that they are extracted once."""


class Hiero(ChartDesign):
    initial = Settings(RULE_WEIGHTS | {"glue": 0.0, "phrases": 0.0}, pop_limit=60)
    grammar_part = "hierarchical"
    window = MAX_SPAN

    def __init__(self, bundle: Bundle, settings: Settings) -> None:
        super().__init__(bundle, settings)
        self.glue = Glue(self.layout.features("glue"))

    @classmethod
    def train(cls, draft: Draft, lesson: Lesson) -> None:
        if lesson not in EXAMPLE_SPANS:
            rules, EXAMPLE_SPANS[lesson] = extract_hierarchical(lesson.corpus, vocabularies(draft))
            cls.save_rules(draft, rules, merges=False)

    def early(self, task: Task, starts: Longs, ends: Longs) -> Scorer:
        return self.glue
