"""Which models lead from one language to another, and which language a text is in."""

from collections.abc import Iterable, Sequence

from motet_gateway.translation.options import DetectedLanguage
from motet_gateway.translation.strategies import find_card
from motet_shared.languages import language, resolve_language
from motet_shared.languages.detection import detect_language
from motet_shared.strategy import ModelCard

_PREFERRED_PIVOT = "en"
_SCRIPTS = {"zh": {"zh-Hans": "Chinese (simplified)", "zh-Hant": "Chinese (traditional)"}}


class Directions:
    def __init__(self, cards: Sequence[ModelCard]) -> None:
        self.cards = cards
        self._by_pair = {tuple(card.pair.split("-")): card for card in cards}

    @property
    def languages(self) -> list[str]:
        return sorted({code for pair in self._by_pair for code in pair})

    def models(self, source: str, target: str) -> tuple[ModelCard, ...]:
        """The models to apply in turn: one, two through a pivot, or none within a language."""
        source, target = resolve_language(source), resolve_language(target)
        if card := self._by_pair.get((source, target)):
            return (card,)
        if source == target and source in self.languages:
            return ()
        if pivot := self._pivot(source, target):
            return self._by_pair[source, pivot], self._by_pair[pivot, target]
        return (find_card(self.cards, source, target),)  # which explains that there is none

    def targets(self, source: str) -> dict[str, str | None]:
        """The other languages that one leads to, each with its pivot if it needs one."""
        reached: dict[str, str | None] = {}
        for target in self.languages:
            if (source, target) in self._by_pair:
                reached[target] = None
            elif target != source and (pivot := self._pivot(source, target)):
                reached[target] = pivot
        return reached

    def detect(self, texts: Iterable[str], otherwise: str) -> list[DetectedLanguage]:
        """A text without a word of any served language is said to be in `otherwise`."""
        among = self.languages
        found = (detect_language(text, among) or (otherwise, 0.0) for text in texts)
        return [DetectedLanguage(code, round(100 * share, 1)) for code, share in found]

    def _pivot(self, source: str, target: str) -> str | None:
        for code in (_PREFERRED_PIVOT, *self.languages):
            if (source, code) in self._by_pair and (code, target) in self._by_pair:
                return code
        return None


def spellings(code: str) -> dict[str, str]:
    """The codes to list for a language, with their names. Clients look for one or another."""
    return {code: language(code).name} | _SCRIPTS.get(code, {})
