"""The lines of a marked-up text, for one that changes its language from line to line."""

import re
from collections.abc import Callable, Iterator, Sequence

from motet_shared.documents import Markup
from motet_shared.text.markup.entities import unescape
from motet_shared.text.markup.tokens import MarkupToken, TokenKind, pair_tags

# A change of script after a sentence and a space counts as a line end.
_SCRIPT_CHANGE = r"(?<=[a-z][.?!]) (?=[一-鿿]{2})|(?<=[一-鿿][。？！]) (?=[A-Z][a-z']* [a-z])"
_LINE_END = re.compile(rf"([\r\n]+|{_SCRIPT_CHANGE})")
_NO_LINE_END = re.compile(f"({_SCRIPT_CHANGE})")


def line_texts(tokens: Sequence[MarkupToken], markup: Markup) -> Iterator[str]:
    """The words of each line or block, and those of the inner texts."""
    for line in _lines(tokens, markup):
        yield _text(line, markup)
        for inner in (inner for token in line for inner in token.inner):
            yield from line_texts(inner.tokens, inner.markup)


def with_lines_kept(
    tokens: Sequence[MarkupToken], markup: Markup, is_wanted: Callable[[str], bool]
) -> list[MarkupToken]:
    """Makes BREAKs of the tokens of each line that is not wanted, so that it stays as it is."""
    kept: list[MarkupToken] = []
    for line in _lines(tokens, markup):
        is_kept = not is_wanted(_text(line, markup))
        kept += (token._replace(kind=TokenKind.BREAK) if is_kept else token for token in line)
    return pair_tags(kept)


def _lines(tokens: Sequence[MarkupToken], markup: Markup) -> Iterator[list[MarkupToken]]:
    line_end = _NO_LINE_END if markup.format == "html" or markup.joins_lines else _LINE_END
    line: list[MarkupToken] = []
    for token in tokens:
        if token.kind is not TokenKind.TEXT:
            line.append(token)
        for at, part in enumerate(
            line_end.split(token.raw) if token.kind is TokenKind.TEXT else ()
        ):
            line.append(MarkupToken(TokenKind.TEXT, part))
            if at % 2:
                yield line
                line = []
        if token.kind is TokenKind.BREAK:
            yield line
            line = []


def _text(line: Sequence[MarkupToken], markup: Markup) -> str:
    raw = "".join(token.raw for token in line if token.kind is TokenKind.TEXT)
    return (raw if markup.format == "text" else unescape(raw)).strip()
