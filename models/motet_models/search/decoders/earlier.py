"""The syntactic decoders as earlier models stored them. These are read, and never trained."""

import numpy as np
from numpy.typing import NDArray

from motet_models.arrays.types import Flags, Longs, frozen
from motet_models.bundle import Bundle
from motet_models.lm.dependency import DependencyModel, lone_logprobs
from motet_models.reorder.annotated import attachments
from motet_models.reorder.boundary import SpanFeatures
from motet_models.rules.dependency import is_well_formed
from motet_models.search.decoders.btg import BoundaryBtg
from motet_models.search.decoders.dependency import WORD_MODEL, DependencyBtg, DependencyHiero
from motet_models.search.decoders.hiero import Hiero
from motet_models.search.decoders.treelet import Treelet
from motet_models.search.families import ChartDecoderSpec
from motet_models.search.forest import NONE
from motet_models.search.scorers.dependency import EMPTY_STRUCTURE, DependencyLanguageModel
from motet_models.search.spec import DecoderInput, DecoderSettings, DecoderSpec, DecoderTrainingData


class _SpanTreelet(BoundaryBtg):
    """`treelet` without projected trees: merges that cut no source subtree."""

    grammar_part = Treelet.grammar_part
    order_part = "treelet-order"

    @staticmethod
    def span_features(source: DecoderTrainingData | DecoderInput) -> SpanFeatures:
        return attachments(source.text, source.trees)

    def takes_slots(self, batch: DecoderInput, starts: Longs, ends: Longs) -> Flags:
        return super().takes_slots(batch, starts, ends) & is_well_formed(batch.trees, starts, ends)


class _WithFixedStructures(ChartDecoderSpec):
    """A dependency model of words alone. No structure floats, and trees end at glue."""

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        model = bundle.load(WORD_MODEL, DependencyModel)
        symbols = frozen(np.arange(model.vocabulary_size, dtype=np.int32))
        self.add_costly(
            DependencyLanguageModel(
                model,
                symbols,
                frozen(lone_logprobs(model, symbols, False)),
                heads=bundle.load(f"{self.grammar_part}-structures", NDArray[np.int8]),
                joins_glue=False,
                scores_stops=False,
                feature=self.layout.features(WORD_MODEL),
                undefined_feature=NONE,
                column=self.layout.state(*EMPTY_STRUCTURE),
            )
        )


class _FixedHiero(_WithFixedStructures, Hiero):
    pass


class _FixedBtg(_WithFixedStructures, BoundaryBtg):
    pass


_EARLIER: dict[type[DecoderSpec], tuple[str, type[DecoderSpec]]] = {
    Treelet: (_SpanTreelet.order_part, _SpanTreelet),
    DependencyHiero: ("hierarchical-structures", _FixedHiero),
    DependencyBtg: ("phrases-structures", _FixedBtg),
}
"""For a decoder, a part that only its earlier form has, and that form."""


def as_stored(decoder: type[DecoderSpec], bundle: Bundle) -> type[DecoderSpec]:
    """The form of a decoder that reads this model's parts."""
    part, earlier = _EARLIER.get(decoder, ("", decoder))
    return earlier if part and part in bundle else decoder
