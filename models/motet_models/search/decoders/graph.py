"""The stack decoders that follow any path of a reordering graph (Crego and Mariño 2006)."""

from motet_models.bundle import Draft
from motet_models.parts import vocabularies
from motet_models.reorder.graph import ORDER_LOGPROB
from motet_models.reorder.patterns import train_patterns
from motet_models.search.families import StackDecoderSpec
from motet_models.search.spec import DecoderTrainingData

PATTERNS = "graph-"
"""The prefix of the patterns' parts, since a view may have patterns of its own."""


class GraphDecoderSpec(StackDecoderSpec):
    """It makes no jumps. Patterns propose orders, and `search.reordered` gives it their graph."""

    initial = StackDecoderSpec.initial.with_weights({ORDER_LOGPROB: 0.13, "words": 0.13})

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        train_patterns(draft, data.corpus, vocabularies(draft)[0], prefix=PATTERNS)
