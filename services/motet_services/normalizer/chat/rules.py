"""The base class for a language's chat rules. It also serves languages that have none."""

from collections.abc import Iterable, Sequence

from motet_shared.languages.base import Token
from motet_shared.text.spans import TextSpan


def respelling(start: int, end: int, text: str) -> TextSpan:
    """Characters `start:end` of a source, and the source text that is read in their place."""
    return TextSpan(start, end, "respelling", text)


class ChatRules:
    def respellings(self, text: str) -> Iterable[TextSpan]:
        """The standard spellings of chat words."""
        return ()

    def clause_starts(self, tokens: Sequence[Token]) -> list[int]:
        """The positions in a sentence where a space stands for a comma."""
        return []

    def final_mark(self, words: Sequence[str]) -> str | None:
        """The mark that a sentence lacks. Empty for a heading or label, and None without rules."""
        return None
