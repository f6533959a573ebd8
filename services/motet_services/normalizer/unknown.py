"""Rewrites the words that no rule translates, as known pieces or as names in Latin letters."""

from dataclasses import dataclass
from typing import NamedTuple

from motet_models.dictionary.coverage import KnownWords
from motet_shared.languages.default import Language
from motet_shared.text.spans import Found


class Word(NamedTuple):
    space: str
    written: str
    span: Found | None = None
    is_unknown: bool = False
    """Whether it is, or is part of, a word that the corpus lacks."""


@dataclass(frozen=True)
class UnknownWords:
    source: Language
    target: Language
    known: KnownWords

    def resolve(self, word: Word, drop: bool) -> list[Word]:
        token = word.written.lower()
        if word.span or not any(map(str.isalpha, token)):
            return [word]
        is_unknown = not self.known.was_seen(token)
        if self.known.has_rule(token):
            return [word._replace(is_unknown=True) if is_unknown else word]
        if drop:
            return []
        words = []
        for at, piece in enumerate(self._pieces(token) or [word.written]):
            span = None if self.known.has_rule(piece) else self._romanised(piece)
            words.append(Word("" if at else word.space, piece, span, is_unknown))
        return words

    def _pieces(self, token: str) -> list[str]:
        pieces = self.source.pieces(token, self.known.has_rule)
        is_spelled_out = len(pieces) == len(token) and "Latin" in self.target.scripts
        return [] if is_spelled_out and self.source.is_name(token) else pieces

    def _romanised(self, word: str) -> Found | None:
        name = self.source.romanise(word) if "Latin" in self.target.scripts else ""
        return Found(0, 0, "name", name) if name else None
