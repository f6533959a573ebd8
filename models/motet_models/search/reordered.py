"""Lets a stack decoder choose among the orders that a sentence's reordering graph holds."""

from collections.abc import Sequence

from msgspec.structs import replace

from motet_models.bundle import Bundle
from motet_models.reorder.graph import order_graph
from motet_models.reorder.orders import MAX_ORDERS, Order
from motet_models.reorder.patterns import CLASSES, PatternModel
from motet_models.search.decoders.graph import PATTERNS, GraphDecoderSpec
from motet_models.search.direction import DirectedSearcher
from motet_models.search.origins import with_origins
from motet_models.search.storage import scope_of
from motet_shared.lattice import LatticeSentence
from motet_shared.nbest import NBest
from motet_shared.sentence import MAX_SENTENCE_TOKENS, Sentence


class ReorderingSearcher(DirectedSearcher):
    """A system without patterns, such as an older model's `tuple`, reorders by jumps instead."""

    def __init__(self, bundle: Bundle, system: str) -> None:
        super().__init__(bundle, system)
        scope = scope_of(bundle, system)
        self._patterns: PatternModel | None = None
        if isinstance(self._spec, GraphDecoderSpec) and PATTERNS + CLASSES in scope:
            self._patterns = PatternModel(scope, prefix=PATTERNS)
            self.settings = self._spec.settings = replace(self.settings, distortion_limit=0)

    def search(
        self,
        sentences: Sequence[Sentence],
        nbest: int = 1,
        pop_limit: int | None = None,
        beam_threshold: float | None = None,
    ) -> list[NBest]:
        limits = nbest, pop_limit, beam_threshold
        if self._patterns is None:
            return super().search(sentences, *limits)
        words = [each.tokens if _is_reorderable(each) else () for each in sentences]
        orders = self._patterns.orders(self._source_words.encode(words), words, MAX_ORDERS)
        graphs = [*map(order_lattice, sentences, orders)]
        lists = super().search([graph for graph, _ in graphs], *limits)
        return [with_origins(found, *graph) for found, graph in zip(lists, graphs, strict=True)]


def _is_reorderable(sentence: Sentence) -> bool:
    """A recogniser's lattice is searched as it stands. Search itself refuses a long sentence."""
    is_lattice = isinstance(sentence, LatticeSentence)
    return 0 < len(sentence.tokens) <= MAX_SENTENCE_TOKENS and not is_lattice


def order_lattice(sentence: Sentence, orders: Sequence[Order]) -> tuple[Sentence, Sequence[int]]:
    """The sentence as a lattice, and the position of each arc's word."""
    if not _is_reorderable(sentence):
        return sentence, range(len(sentence.tokens))
    origins, lattice = order_graph(orders)
    span_at = {span.position: span for span in sentence.spans}
    spans = tuple(
        replace(span_at[at], position=arc) for arc, at in enumerate(origins) if at in span_at
    )
    tokens = tuple(sentence.tokens[at] for at in origins)
    return LatticeSentence(tokens, spans, lattice=lattice), origins
