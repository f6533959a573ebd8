"""Translates the words that the corpus lacks, for which a neural model would invent something."""

from functools import lru_cache

from motet_models.bundle import Bundle
from motet_models.dictionary.coverage import KnownWords
from motet_models.nmt.placeholders import PLACEHOLDER
from motet_models.systems.statistical import StatisticalSystem
from motet_shared.languages import language, parse_pair
from motet_shared.meaning.comparison import states_a_fact
from motet_shared.sentence import Sentence
from motet_shared.strategy import Decoding
from motet_shared.text.spacing import detokenise

_DECODER = "phrase"


class UnseenWords:
    """The phrase decoder has the dictionary's translations. Without it, no word is found."""

    def __init__(self, bundle: Bundle) -> None:
        self._source, self._target = map(language, parse_pair(bundle.card.pair))
        self._known = KnownWords.load(bundle) if _DECODER in bundle.card.systems else None
        if self._known:
            self._decoder = StatisticalSystem(bundle, _DECODER)
        self._translation = lru_cache(1 << 14)(self._look_up)

    def in_text(self, text: str) -> dict[str, str]:
        """Each such word as it is typed, with its translation."""
        if not self._known:
            return {}
        words = (word for _, word in self._source.source_tokens(PLACEHOLDER.sub(" ", text)))
        return {word: found for word in words if (found := self._translation(word))}

    def _look_up(self, word: str) -> str:
        """A name that no rule translates is copied. Empty where the model is left to try."""
        known, token = self._known, word.lower()
        if not known or known.was_seen(token) or len(word) < 2 or not word.isalpha():
            return ""
        if states_a_fact(self._source.code, token):
            return ""  # a negation or a number shapes the whole sentence
        if not known.has_rule(token):
            is_name = word[0].isupper() and not self._source.split_unknown(token, known.has_rule)
            return word if is_name else ""
        [nbest] = self._decoder.decode(Decoding(_DECODER), [Sentence((token,))])
        return detokenise(self._target, nbest.hypothesis(0))
