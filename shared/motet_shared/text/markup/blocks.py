"""Groups a text's tokens into blocks of plain text, so that sentences can run across markup."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from motet_shared.documents import InlineElement, Markup
from motet_shared.text.markup.entities import unescape
from motet_shared.text.markup.html import tokenise_html
from motet_shared.text.markup.html_runs import TWO_WORDS, as_displayed
from motet_shared.text.markup.lines import line_texts
from motet_shared.text.markup.plain import tokenise_plain
from motet_shared.text.markup.tokens import InnerText, MarkupToken, TokenKind, has_words
from motet_shared.text.markup.xml import tokenise_xml
from motet_shared.text.spans import TextSpan, replace_spans

_SPACE = " \t\n\r\f"
_SPACES = re.compile(f"[{_SPACE}]+")
_END_OF_LINK = re.compile(r"[A-Za-z\d/](?!e?s\b)[A-Za-z\d]")


class TextBlock(NamedTuple):
    """A run of plain text, and the inline markup that was taken out of it."""

    text: str
    elements: Sequence[InlineElement] = ()
    """With offsets in characters."""
    atoms: Sequence[TextSpan] = ()
    """Markup that moves as one word, such as an image."""


def tokenise(source: str, markup: Markup) -> list[MarkupToken]:
    """The last token is a BREAK."""
    if markup.format == "text":
        return tokenise_plain(source)
    if markup.format == "html":
        return tokenise_html(source, markup.ignore_tags)
    return tokenise_xml(source, markup)


def text_blocks(
    tokens: Sequence[MarkupToken], markup: Markup, key_of: Callable[[InnerText], str]
) -> Iterator[str | TextBlock]:
    """Yields, in order, markup to leave as it is and the text blocks between.

    Each inner text is replaced by the key that `key_of` gives it.
    """
    if markup.format == "text" and len(tokens) == 2 and tokens[0].kind is TokenKind.TEXT:
        yield from (TextBlock(tokens[0].raw), tokens[1].raw)
        return
    keyed = (_with_keys(token, key_of) if token.inner else token for token in tokens)
    if markup.format == "html":
        keyed = (token for run, end in _runs(keyed) for token in (*as_displayed(run), end))
    for run, end in _runs(keyed):
        raw = "".join(one.raw for one in run)
        if any(map(has_words, run)):
            yield raw[: len(raw) - len(raw.lstrip(_SPACE))]
            run[0] = run[0]._replace(raw=run[0].raw.lstrip(_SPACE))
            run[-1] = run[-1]._replace(raw=run[-1].raw.rstrip(_SPACE))
            yield _text_block(run, markup)
            raw = raw[len(raw.rstrip(_SPACE)) :]
        yield raw + end.raw


def visible_text(source: str, markup: Markup) -> str:
    """The words that would be translated, with a line for each block or inner text."""
    return "\n".join(filter(None, line_texts(tokenise(source, markup), markup)))


def _with_keys(token: MarkupToken, key_of: Callable[[InnerText], str]) -> MarkupToken:
    keys = [TextSpan(one.start, one.end, "", key_of(one)) for one in token.inner]
    return token._replace(raw=replace_spans(token.raw, keys, lambda key: key.text), inner=())


def _runs(tokens: Iterable[MarkupToken]) -> Iterator[tuple[list[MarkupToken], MarkupToken]]:
    """The tokens before each BREAK, with neighbouring texts as one, and that BREAK."""
    run: list[MarkupToken] = []
    for kind, group in groupby(tokens, lambda token: token.kind):
        if kind is TokenKind.BREAK:
            for token in group:
                yield run, token
                run = []
        elif kind is not TokenKind.TEXT:
            run += group
        elif raw := "".join(token.raw for token in group):
            run.append(MarkupToken(kind, raw))


def _text_block(run: Sequence[MarkupToken], markup: Markup) -> TextBlock:
    texts: list[str] = []
    elements: list[InlineElement] = []
    atoms = []
    opened: list[int] = []
    tags: list[MarkupToken] = []  # those since the last text
    length = 0
    for token in run:
        text, last = "", texts[-1][-1] if texts else " "
        if token.kind is TokenKind.TEXT:
            text = _read(token.raw, last, markup)
            text = text and " " * _separates(tags, last + text[:3], markup) + text
        elif token.kind is TokenKind.ATOM:
            text = "\0"
            atoms.append(TextSpan(length, length + 1, token.span_kind, token.raw))
        elif token.kind is TokenKind.OPENING:
            elements.append(InlineElement(token.raw, "", length, length, len(opened)))
            opened.append(len(elements) - 1)
        else:
            index = opened.pop()
            elements[index] = elements[index]._replace(closing=token.raw, end=length)
        if text:
            texts.append(text)
            length, tags = length + len(text), []
        elif token.kind is not TokenKind.TEXT:
            tags.append(token)
    return TextBlock("".join(texts), elements, atoms)


def _read(raw: str, last: str, markup: Markup) -> str:
    if markup.format == "text":
        return raw
    if markup.format == "xml" and not markup.joins_lines:
        return unescape(raw)
    return _SPACES.sub(" ", unescape(raw)).removeprefix(" " * (last == " "))


def _separates(tags: Sequence[MarkupToken], joint: str, markup: Markup) -> bool:
    """Whether tags stand between two words with no space, rather than inside one word."""
    if not tags:
        return False
    if any(tag.name in ("a", "label", "sup", "sub") for tag in tags) and markup.format == "html":
        return bool(_END_OF_LINK.match(joint))
    are_siblings = {TokenKind.CLOSING, TokenKind.OPENING} <= {tag.kind for tag in tags}
    is_named = any(tag.name in markup.non_splitting_tags for tag in tags)
    return are_siblings and not is_named and bool(TWO_WORDS.match(joint))
