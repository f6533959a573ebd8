"""Tables of words and their replacements."""

import re
from collections.abc import Iterator

from motet_shared.languages.segmenter import word_edges

_CONTEXT = 5


def parse_table(table: str) -> dict[str, str]:
    """Reads entries such as `pls=please`, with white space between them. `_` stands for a space."""
    entries = (entry.replace("_", " ").partition("=") for entry in table.split())
    return {word: replacement for word, _, replacement in entries}


class Replacements:
    """Replaces Chinese words. The earliest match wins, and then the longest."""

    def __init__(self, table: str, kept: str = "") -> None:
        """`kept` lists longer words that only happen to overlap an entry."""
        self._table = parse_table(table) | {word: word for word in kept.split()}
        self._pattern = re.compile("|".join(sorted(self._table, key=len, reverse=True)))

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and replacement of each word."""
        for match in self._pattern.finditer(text):
            if (replacement := self._replacement(match)) != match[0]:
                yield *match.span(), replacement

    def apply(self, text: str) -> str:
        return self._pattern.sub(self._replacement, text)

    def _replacement(self, match: re.Match[str]) -> str:
        return match[0] if len(match[0]) == 2 and _is_chance(match) else self._table[match[0]]


def _is_chance(match: re.Match[str]) -> bool:
    """Whether two characters belong to different words, like the 公车 of 老公车祸."""
    text, middle = match.string, match.start() + 1
    start = max(0, middle - _CONTEXT)
    edges = {start + edge for edge in word_edges(text[start : middle + _CONTEXT])}
    return middle in edges and not edges.issuperset(match.span())
