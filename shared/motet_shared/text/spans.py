"""Finds and masks spans of a text, so that no later step can split or respell them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from motet_shared.text.patterns import LazyPattern

MASK = "\ufffc"
"""Stands for one span. Every tokeniser makes it a token of its own."""
NAME = "name"
"""The kind of span for a name, whether it is copied or translated."""
ASIDE = "aside"
"""The kind of span that no decoder sees, and that follows the translation of the word before it."""


class TextSpan(NamedTuple):
    """Characters `start:end` of a text, which reach its translation as `text`."""

    start: int
    end: int
    kind: str
    """The placeholder's name, in letters only."""
    text: str
    target: tuple[str, ...] = ()
    """The tokens of `text`, if it is a translation."""
    value: Hashable = None
    """Its parsed value, by which it is matched with a span in another language."""


Finder = Callable[[str], Iterable[TextSpan]]
"""Gives spans from left to right, none overlapping."""


def pattern_finder(kind: str, cue: str, *patterns: str) -> Finder:
    """Finds any of the patterns, in a text where the cheaper pattern `cue` matches."""
    matches = LazyPattern("|".join(patterns), cue).matches
    return lambda text: [TextSpan(*match.span(), kind, match[0]) for match in matches(text)]


def find_spans(text: str, finders: Iterable[Finder]) -> list[TextSpan]:
    """All spans, from left to right. Each is hidden from later finders by line ends."""
    spans: list[TextSpan] = []
    for finder in finders:
        if found := list(finder(text)):
            spans += found
            text = replace_spans(text, found, lambda span: "\n" * (span.end - span.start))
    return sorted(spans)


def mask_spans(text: str, spans: Sequence[TextSpan]) -> str:
    """The text with one MASK for each span, and no other."""
    return replace_spans(text.replace(MASK, " "), spans, lambda _: MASK)


def replace_spans(
    text: str, spans: Sequence[TextSpan], replacement: Callable[[TextSpan], str]
) -> str:
    pieces: list[str] = []
    done = 0
    for span in spans:
        pieces += text[done : span.start], replacement(span)
        done = span.end
    return "".join(pieces) + text[done:]
