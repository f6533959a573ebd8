"""Regular expressions with Unicode properties, which cost nothing until they are used."""

from functools import cached_property
from re import Pattern


class LazyPattern:
    """A pattern in the syntax of the `regex` package, with its set operations."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def compiled(self) -> Pattern[str]:
        import regex

        compiled: Pattern[str] = regex.compile(self._source, regex.VERSION1)
        return compiled
