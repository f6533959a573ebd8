"""Arabic: vowel signs are dropped, and a source's article and its prefixes are split off."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property

from motet_shared.languages.base import Language, Token

_VOWEL_SIGNS = re.compile("[\u064b-\u0652\u0670\u0640]")  # and the stroke that stretches a word
_ONE_SPELLING = str.maketrans("أإآٱى", "ااااي")
_ARTICLE = re.compile("([وف]?)([بك]?)(ال)(.{3,})|([وف]?)(ل)(ل)(.{3,})")
_PREFIXES = ("", "و", "ف", "ب", "ل", "س", "ال")
_PRONOUNS = ("", "ي", "ك", "ه", "ها", "نا", "ني", "كم", "هم")


class Arabic(Language):
    @cached_property
    def marks(self) -> Mapping[str, str]:
        return {**super().marks, "?": "؟", ",": "،", ";": "؛"}

    def unify(self, text: str) -> str:
        return _VOWEL_SIGNS.sub("", super().unify(text))

    def source_tokens(self, text: str) -> list[Token]:
        """Also unifies alef, since writers often omit a hamza. A target keeps its spelling."""
        return self._split_tokens(text.translate(_ONE_SPELLING), str.isalpha, _split_article)

    def split_unknown(self, word: str, is_known: Callable[[str], bool]) -> list[str]:
        """A known stem, with its prefix and its pronoun where those are known too."""
        cuts = [
            (prefix, word[len(prefix) : len(word) - len(pronoun)], pronoun)
            for prefix in filter(word.startswith, _PREFIXES)
            for pronoun in filter(word.endswith, _PRONOUNS)
        ]
        usable = [cut for cut in cuts if len(cut[1]) > 2 and is_known(cut[1])]
        return [*filter(is_known, max(usable, key=lambda cut: len(cut[1]), default=()))]


def _split_article(word: str) -> list[str]:
    parts = _ARTICLE.fullmatch(word)
    return [*filter(None, parts.groups())] if parts else [word]
