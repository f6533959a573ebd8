"""Rewrites the words that no rule translates, as known pieces or as names in Latin letters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle
from motet_models.dictionary.coverage import KnownWords
from motet_models.names.translation import NameTranslator
from motet_models.parts import SOURCE_WORDS
from motet_shared.languages.base import Language
from motet_shared.meaning.comparison import states_a_fact
from motet_shared.numerals.han.cardinals import NUMERALS
from motet_shared.text.spans import NAME, TextSpan

_POSSIBLE, _LIKELY, SURE = 0.1, 0.5, 0.9
"""Probabilities of a name. A possible one needs the segmenter's tag too. An unsure one warns."""


class Guess(NamedTuple):
    word: str
    """The unknown word, in lower case."""
    length: int = 1
    """How many words stand for it."""
    is_doubtful: bool = False


class Word(NamedTuple):
    space: str
    written: str
    span: TextSpan | None = None
    is_unknown: bool = False
    """Whether it is, or is part of, a word that the corpus lacks."""
    guess: Guess | None = None
    """Set on the first of the words that replace an unknown one."""


Groups = list[list[Word]]
"""For each typed word, the words that stand in its place."""


@dataclass(frozen=True)
class UnknownWordHandler:
    source: Language
    target: Language
    known: KnownWords
    names: NameTranslator
    ranks: Mapping[str, int]
    """The corpus's words, numbered from the commonest."""
    reads_sounds: bool = False
    """Whether one of the model's systems may know a word by its homophone."""

    @classmethod
    def load(cls, bundle: Bundle, source: Language, target: Language) -> Self | None:
        """None for an imported model."""
        if not (known := KnownWords.load(bundle)):
            return None
        words = bundle.load(SOURCE_WORDS, Vocabulary).words
        ranks = {word: rank for rank, word in enumerate(words) if known.was_seen(word)}
        reads_sounds = any("pinyin" in name for name in bundle.card.systems)
        return cls(source, target, known, NameTranslator.load(bundle), ranks, reads_sounds)

    def is_translatable(self, token: str) -> bool:
        """Whether a rule translates the word, or its stem or pieces."""
        has_rule = self.known.has_rule
        return has_rule(token) or bool(self.source.split_unknown(token, has_rule))

    def resolve(self, word: Word, drop: bool, name_chance: float | None = None) -> list[Word]:
        """With `drop`, whatever no rule translates is left out, even in pieces.

        `name_chance` is the recogniser's probability that the word is in a name.
        """
        token = word.written.lower()
        has_rule, is_unknown = self.known.has_rule(token), not self.known.was_seen(token)
        if (has_rule and not is_unknown) or word.span or not any(map(str.isalpha, token)):
            return [word]
        if self._is_idle(token):
            return []
        if has_rule:
            return [word._replace(is_unknown=True)]
        if name := self._as_name(token, name_chance):
            guess = Guess(token, is_doubtful=name_chance is not None and name_chance < SURE)
            return [] if drop else [word._replace(span=name, is_unknown=is_unknown, guess=guess)]
        pieces = [
            Word("" if at else word.space, piece, self._romanised(piece), is_unknown)
            for at, piece in enumerate(self.source.split_unknown(token, self.known.has_rule))
            if not self._is_idle(piece) and (self.known.has_rule(piece) or not drop)
        ]
        if not pieces:
            return [] if drop else [word._replace(is_unknown=is_unknown)]
        if not states_a_fact(self.source.code, token):  # or 七十 would pass for 其实
            is_doubtful = name_chance is not None and any(piece.span for piece in pieces)
            pieces[0] = pieces[0]._replace(guess=Guess(token, len(pieces), is_doubtful))
        return pieces

    def _is_idle(self, token: str) -> bool:
        """Whether it is a particle that the corpus never taught. A dictionary's 吧 is "bar"."""
        is_learnt = len(token) > 1 or self.known.was_seen(token)
        return self.source.is_particle(token) and not (is_learnt and self.known.has_rule(token))

    def _as_name(self, token: str, chance: float | None) -> TextSpan | None:
        """A span for a known person or place, or for a likely name with no known word in it."""
        if chance is not None and chance < _POSSIBLE:
            return None
        if states_a_fact(self.source.code, token) or not (romanised := self._romanised(token)):
            return None  # the segmenter can take 没发 or 五张 for a name
        if name := self.names.translate(token):
            return romanised._replace(text=name)
        if chance is not None and chance > _LIKELY:
            return romanised
        is_spelt_out = len(self.source.split_unknown(token, self.known.has_rule)) == len(token)
        return romanised if is_spelt_out and self.source.is_name(token) else None

    def _romanised(self, word: str) -> TextSpan | None:
        """None for a numeral: 六百 must not become "six Bai" with no warning."""
        is_wanted = "Latin" in self.target.scripts and not self.known.has_rule(word)
        is_wanted = is_wanted and not all(character in NUMERALS for character in word)
        name = self.source.romanise(word) if is_wanted else ""
        return TextSpan(0, 0, NAME, name) if name else None
