"""`treelet`: pieces of the source's dependency tree, and an order model (Quirk et al. 2005)."""

from motet_models.arrays.types import Flags, Longs
from motet_models.bundle import Draft
from motet_models.reorder.annotated import attachments
from motet_models.reorder.boundary import Describe
from motet_models.rules.treelets import extract_treelets
from motet_models.search.decoders.btg import BoundaryBtg
from motet_models.search.spec import (
    DecoderInput,
    DecoderSettings,
    DecoderTrainingData,
    vocabularies,
)
from motet_models.syntax.trees import CROSSING, describe_spans


class Treelet(BoundaryBtg):
    """A merge puts dependents before or after their head, so it never cuts across the tree."""

    initial = DecoderSettings(BoundaryBtg.initial.weights | {"treelet": 0.02}, pop_limit=60)
    grammar_part = "treelets"
    order_part = "treelet-order"

    @staticmethod
    def describer(source: DecoderTrainingData | DecoderInput) -> Describe:
        return attachments(source.text, source.trees)

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        cls.save_rules(draft, extract_treelets(data.corpus, data.trees, vocabularies(draft)))
        super().train(draft, data)

    def takes_slots(self, task: DecoderInput, starts: Longs, ends: Longs) -> Flags:
        is_well_formed: Flags = describe_spans(task.trees, starts, ends).shapes != CROSSING
        return super().takes_slots(task, starts, ends) & is_well_formed
