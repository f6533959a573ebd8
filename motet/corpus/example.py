"""What a corpus file holds, and one sentence with its translations."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Rows = Sequence[Sequence[str]]

UNTRANSLATED = "without a translation"
FUZZY = "marked as fuzzy or unfinished"


class Unit(NamedTuple):
    """One text in several languages, from a format that labels them."""

    labels: tuple[str, ...]
    """Each text's language or role, as the file spells it."""
    texts: Sequence[str]
    flaw: str = ""
    """The reason to leave the unit out, if the file gives one."""


class Example(NamedTuple):
    source: str
    references: tuple[str, ...]
    """One or more translations, none empty."""


def turned(examples: Iterable[Example]) -> list[Example]:
    """The same pairs in the other direction."""
    return [Example(text, (source,)) for source, references in examples for text in references]
