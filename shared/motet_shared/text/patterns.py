"""Regular expressions with Unicode properties, compiled on first use."""

import re
from collections.abc import Iterable
from functools import cached_property

from motet_shared.cancellation import stop_if_cancelled


class LazyPattern:
    """A pattern in the syntax of the `regex` package, with its set operations."""

    def __init__(self, source: str, cue: str = "") -> None:
        self._source, self._cue = source, re.compile(cue)

    def matches(self, text: str) -> Iterable[re.Match[str]]:
        """Searches only a text in which the cue, a much cheaper pattern, matches."""
        if not self._cue.search(text):
            return ()
        stop_if_cancelled()
        return self.compiled.finditer(text)

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        import regex

        compiled: re.Pattern[str] = regex.compile(self._source, regex.VERSION1)
        return compiled
