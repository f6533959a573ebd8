"""`treelet`: pieces of the source's dependency tree, and an order model (Quirk et al. 2005)."""

from motet_models.arrays.types import Flags, Longs
from motet_models.bundle import Draft
from motet_models.reorder.annotated import attachments
from motet_models.reorder.boundary import Describe
from motet_models.rules.treelets import extract_treelets
from motet_models.search.decoders.btg import BoundaryBtg
from motet_models.search.design import Lesson, Settings, Task, vocabularies
from motet_models.syntax.trees import CROSSING, describe_spans


class Treelet(BoundaryBtg):
    """A merge puts dependents before or after their head, so it never cuts across the tree."""

    initial = Settings(BoundaryBtg.initial.weights | {"treelet": 0.02}, pop_limit=60)
    grammar_part = "treelets"
    order_part = "treelet-order"

    @staticmethod
    def describer(source: Lesson | Task) -> Describe:
        return attachments(source.text, source.trees)

    @classmethod
    def train(cls, draft: Draft, lesson: Lesson) -> None:
        cls.save_rules(draft, extract_treelets(lesson.corpus, lesson.trees, vocabularies(draft)))
        super().train(draft, lesson)

    def takes_slots(self, task: Task, starts: Longs, ends: Longs) -> Flags:
        is_well_formed: Flags = describe_spans(task.trees, starts, ends).shapes != CROSSING
        return super().takes_slots(task, starts, ends) & is_well_formed
