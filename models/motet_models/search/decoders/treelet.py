"""`treelet`: pieces of the source's dependency tree, and an order model (Quirk et al. 2005)."""

from motet_models.arrays.types import Flags, Longs
from motet_models.bundle import Draft
from motet_models.parts import vocabularies
from motet_models.reorder.annotated import attachments
from motet_models.reorder.boundary import SpanFeatures
from motet_models.rules.treelets import extract_treelets
from motet_models.search.decoders.btg import BoundaryBtg
from motet_models.search.spec import DecoderInput, DecoderTrainingData
from motet_models.syntax.trees import CROSSING, describe_spans


class Treelet(BoundaryBtg):
    """A merge puts dependents before or after their head, so it never cuts across the tree."""

    initial = BoundaryBtg.initial.with_weights({"treelet": 0.02})
    grammar_part = "treelets"
    order_part = "treelet-order"

    @staticmethod
    def span_features(source: DecoderTrainingData | DecoderInput) -> SpanFeatures:
        return attachments(source.text, source.trees)

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        cls.save_rules(draft, extract_treelets(data.corpus, data.trees, vocabularies(draft)))
        super().train(draft, data)

    def takes_slots(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Flags:
        is_well_formed: Flags = describe_spans(batch.trees, starts, ends).shapes != CROSSING
        return super().takes_slots(batch, starts, ends) & is_well_formed
