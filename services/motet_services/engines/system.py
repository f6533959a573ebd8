"""Makes n-best lists of an engine's replies, as for any text system."""

from collections.abc import Mapping, Sequence

from motet_models.bundle import Bundle
from motet_models.systems.text import TextSystem
from motet_services.engines.adequacy import is_adequate
from motet_shared.cards import SystemCard
from motet_shared.nbest import NBest, ScoredText
from motet_shared.sentence import Sentence
from motet_shared.stages import ServiceError
from motet_shared.strategy import Decoding
from motet_shared.text.spans import MASK

_NO_TRANSLATION = NBest.of([])
_LONGEST_RATIO, _SPARE_CHARACTERS = 12, 100
"""No translation is longer than this, and every later step would pay for a reply that is."""


class _UnaskedError(Exception):
    """Its arguments are the texts that the engine has yet to be asked for."""


class EngineSystem(TextSystem):
    """Works from the replies so far, so that it never waits for one."""

    CARD = SystemCard(takes="text", tunable=False, allows_fallback=False, is_outside=True)

    def __init__(self, bundle: Bundle, name: str, is_language_model: bool) -> None:
        super().__init__(bundle, name)
        self.replies: dict[str, str] = {}
        self._is_language_model = is_language_model

    def attempt(self, sentences: Mapping[int, Sentence]) -> tuple[dict[int, NBest], list[str]]:
        """The lists that the replies allow, and the texts that the other sentences need."""
        lists, unasked = {}, list[str]()
        for at, sentence in sentences.items():
            try:
                [nbest] = self.decode(Decoding(self.name), [sentence])
                lists[at] = nbest.without_features()
            except _UnaskedError as error:
                unasked += error.args
            except ServiceError:
                lists[at] = _NO_TRANSLATION
        return lists, list(dict.fromkeys(unasked))

    def translate(self, texts: Sequence[str]) -> list[list[ScoredText]]:
        texts = [text.strip() for text in texts]
        if unasked := [text for text in texts if text not in self.replies]:
            raise _UnaskedError(*unasked)
        replies = [" ".join(self.replies[text].replace(MASK, " ").split()) for text in texts]
        if not all(map(self._is_usable, texts, replies)):
            raise ServiceError(f"the engine {self.name} gave no translation")
        return [[ScoredText(reply)] for reply in replies]

    def _is_usable(self, text: str, reply: str) -> bool:
        if not 0 < len(reply) <= _LONGEST_RATIO * len(text) + _SPARE_CHARACTERS:
            return False
        return not self._is_language_model or is_adequate(self.bundle, text, reply)
