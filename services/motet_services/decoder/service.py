"""The decoder service: prepared sentences in, n-best lists out."""

from collections.abc import Sequence

from motet_models.bundle import Bundle
from motet_models.systems.protocol import System
from motet_models.systems.registry import system_class
from motet_shared.errors import InputError
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.strategy import Decoding


class Decoder:
    """Serves any kind of system, and loads each when it is first asked for."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._systems: dict[str, System] = {}

    def decode(self, decoding: Decoding, sentences: Sequence[Sentence]) -> list[NBest]:
        name, card = decoding.system, self._bundle.card
        if name not in self._systems:
            if name not in card.systems:
                raise InputError(
                    f"the {card.name} model has no system {name!r}: "
                    f"choose one of {', '.join(card.systems)}"
                )
            self._systems[name] = system_class(name)(self._bundle, name)
        return self._systems[name].decode(decoding, sentences)
