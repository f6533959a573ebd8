"""The decoder service: prepared sentences in, n-best lists out."""

from collections.abc import Sequence
from itertools import count

from motet_models.bundle import Bundle
from motet_models.search.searcher import Searcher
from motet_models.systems.statistical import has_system, scope_of, view_of
from motet_models.views import view_class
from motet_models.views.view import View, restored, viewed_sentence
from motet_shared.errors import InputError
from motet_shared.nbest import NBest
from motet_shared.sentence import MAX_SENTENCE_TOKENS, Sentence
from motet_shared.strategy import Decoding


class Decoder:
    """Loads each system of a model when it is first asked for."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._searchers: dict[str, Searcher] = {}
        self._views: dict[str, View] = {}

    def decode(self, decoding: Decoding, sentences: Sequence[Sentence]) -> list[NBest]:
        searcher = self._searcher(decoding.system)
        limits = decoding.nbest, decoding.pop_limit, decoding.beam_threshold
        view = self._views.get(view_of(decoding.system))
        if view is None:
            return searcher.search(sentences, *limits)
        rewritten = [
            # A view that splits words could outgrow the decoder, which can still take the original.
            viewed if len(viewed) <= MAX_SENTENCE_TOKENS else [*zip(sentence.tokens, count())]
            for sentence, viewed in zip(
                sentences, view.rewrite([each.tokens for each in sentences]), strict=True
            )
        ]
        sentences = [*map(viewed_sentence, sentences, rewritten)]
        return [*map(restored, searcher.search(sentences, *limits), sentences, rewritten)]

    def _searcher(self, system: str) -> Searcher:
        if system not in self._searchers:
            card = self._bundle.card
            if not has_system(self._bundle, system):
                raise InputError(
                    f"the {card.pair} model has no system {system!r}: "
                    f"choose one of {', '.join(card.systems)}"
                )
            if view := view_of(system):
                self._views[view] = view_class(view)(scope_of(self._bundle, system))
            self._searchers[system] = Searcher(self._bundle, system)
        return self._searchers[system]
