"""One entry of a parallel corpus."""

from typing import NamedTuple


class Example(NamedTuple):
    source: str
    references: tuple[str, ...]
    """One or more translations, none empty."""
