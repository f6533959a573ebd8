"""Rewrites the words that no rule translates, as known pieces or as names in Latin letters."""

from dataclasses import dataclass
from typing import NamedTuple

from motet_models.dictionary.coverage import KnownWords
from motet_models.names import NameTranslator
from motet_shared.languages.base import Language
from motet_shared.text.spans import TextSpan


class Word(NamedTuple):
    space: str
    written: str
    span: TextSpan | None = None
    is_unknown: bool = False
    """Whether it is, or is part of, a word that the corpus lacks."""


@dataclass(frozen=True)
class UnknownWordHandler:
    source: Language
    target: Language
    known: KnownWords
    names: NameTranslator

    def resolve(self, word: Word, drop: bool) -> list[Word]:
        token = word.written.lower()
        has_rule, is_unknown = self.known.has_rule(token), not self.known.was_seen(token)
        if (has_rule and not is_unknown) or word.span or not any(map(str.isalpha, token)):
            return [word]
        if has_rule:
            return [word._replace(is_unknown=True)]
        if drop:
            return []
        if name := self._as_name(token):
            return [word._replace(span=name, is_unknown=is_unknown)]
        return [
            Word("" if at else word.space, piece, self._romanised(piece), is_unknown)
            for at, piece in enumerate(self.source.split_unknown(token, self.known.has_rule))
        ] or [word._replace(is_unknown=is_unknown)]

    def _as_name(self, token: str) -> TextSpan | None:
        """A span for a known person or place, or for a likely name with no known word in it."""
        if not (romanised := self._romanised(token)):
            return None
        if name := self.names.translate(token):
            return romanised._replace(text=name)
        is_spelt_out = len(self.source.split_unknown(token, self.known.has_rule)) == len(token)
        return romanised if is_spelt_out and self.source.is_name(token) else None

    def _romanised(self, word: str) -> TextSpan | None:
        is_wanted = "Latin" in self.target.scripts and not self.known.has_rule(word)
        name = self.source.romanise(word) if is_wanted else ""
        return TextSpan(0, 0, "name", name) if name else None
