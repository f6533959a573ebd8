"""The decoder service: prepared sentences in, n-best lists out."""

from collections.abc import Sequence

from motet_models.bundle import Bundle
from motet_models.search.searcher import Searcher
from motet_models.search.systems import has_system
from motet_shared.errors import InputError
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.strategy import Decoding


class Decoder:
    """Loads each system of a model when it is first asked for."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._searchers: dict[str, Searcher] = {}

    def decode(self, decoding: Decoding, sentences: Sequence[Sentence]) -> list[NBest]:
        return self._searcher(decoding.system).search(
            sentences, decoding.nbest, decoding.pop_limit, decoding.beam_threshold
        )

    def _searcher(self, system: str) -> Searcher:
        if system not in self._searchers:
            card = self._bundle.card
            if not has_system(self._bundle, system):
                raise InputError(
                    f"the {card.pair} model has no system {system!r}: "
                    f"choose one of {', '.join(card.systems)}"
                )
            self._searchers[system] = Searcher(self._bundle, system)
        return self._searchers[system]
