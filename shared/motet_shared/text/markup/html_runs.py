"""Keeps apart the texts that HTML's inline tags separate, and together those that they do not."""

import re
from collections.abc import Iterator, Sequence

from motet_shared.text.markup.entities import unescape
from motet_shared.text.markup.html_names import ANNOTATIONS
from motet_shared.text.markup.tokens import MarkupToken, TokenKind, has_words, pair_tags
from motet_shared.text.spans import ASIDE

_ITEMS = ("a", "label")
_BASES = {
    "sub": re.compile(r"(?<![A-Za-z\d&#])[A-Za-z\d]+\Z|[α-ω]\Z"),
    "sup": re.compile(
        r"(?<![A-Za-z\d&#])(?:[$€£¥]?\d[\d.,]*(?: ?[×x] ?10)?(?<=\d)"
        r"|(?:\d[\d.,]* ?)?(?:[kcdm]m|ft|mc|[A-Za-z])|[A-Z][a-z])\Z"
    ),
}
"""What a subscript or an exponent belongs to. After any other word it marks a footnote."""
_LONGEST_BASE = 40
_LONGEST_SCRIPT = 12
"""In tokens."""
_SCRIPT_WORDS = re.compile(r"(?!\[).*(?:[A-Za-z]{4}|[一-鿿]{2})")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
TWO_WORDS = re.compile(r"[a-z\d][A-Z]|[A-Za-z\d]\d|\d[a-z]")
"""Two characters that do not follow each other in one word."""
_FORMULA_REST = re.compile(r"[A-Z][A-Za-z\d]{0,3}(?![a-z])")


def as_displayed(run: Sequence[MarkupToken]) -> Sequence[MarkupToken]:
    """Takes the tokens between two BREAKs, and may add more BREAKs."""
    names = {token.name for token in run}
    if "ruby" in names:
        run = [*_with_annotations_last(run)]
    if not names.isdisjoint(_BASES):
        run = _with_scripts_as_atoms(run)
    return pair_tags(_with_items_as_breaks(run)) if _is_menu(run) else _with_cells_apart(run)


def _with_annotations_last(run: Sequence[MarkupToken]) -> Iterator[MarkupToken]:
    """Neighbouring rubies become one element, with their readings after its words."""
    annotations: list[str] = []
    depth = 0
    for at, token in enumerate(run):
        if token.name == "ruby" and token.kind is TokenKind.OPENING:
            depth += 1
            if depth == 1 and not annotations:
                yield token
                continue
        elif token.name == "ruby" and token.kind is TokenKind.CLOSING:
            depth -= 1
            following = [(one.kind, one.name) for one in run[at + 1 : at + 2]]
            if not depth and following != [(TokenKind.OPENING, "ruby")]:
                yield token._replace(raw="".join(annotations) + token.raw)
                annotations = []
                continue
        elif not (depth and (token.name in ANNOTATIONS or token.name == "rb")):
            yield token
            continue
        annotations.append(token.raw)


def _with_scripts_as_atoms(run: Sequence[MarkupToken]) -> list[MarkupToken]:
    """`10<sup>8</sup>` and `H<sub>2</sub>O` are one atom each, and a footnote mark is an aside."""
    tokens = [MarkupToken(TokenKind.TEXT, "")]
    rest = list(reversed(run))
    while rest:
        token = rest.pop()
        script = _script(token, rest) if token.name in _BASES else []
        if not script:
            tokens.append(token)
            continue
        del rest[-len(script) :]
        if len(script) == 2 and script[0].raw in _ORDINAL_ENDINGS:
            # The ending is read with its number, and other languages have none to raise.
            empty = MarkupToken(TokenKind.ATOM, token.raw + script[1].raw, span_kind=ASIDE)
            tokens += script[0], empty
            continue
        raw = token.raw + "".join(one.raw for one in script)
        before, base = tokens[-1], None
        if before.kind is TokenKind.TEXT and not any(one.name == "a" for one in script):
            base = _BASES[token.name].search(before.raw, len(before.raw) - _LONGEST_BASE)
        if not base:
            tokens.append(MarkupToken(TokenKind.ATOM, raw, span_kind=ASIDE))
            continue
        after = rest[-1] if rest and rest[-1].kind is TokenKind.TEXT else None
        if after and (more := _FORMULA_REST.match(after.raw)):
            raw, rest[-1] = raw + more[0], after._replace(raw=after.raw[more.end() :])
        tokens[-1] = before._replace(raw=before.raw[: base.start()])
        span_kind = "number" if base[0][0].isdigit() else "code"
        tokens.append(MarkupToken(TokenKind.ATOM, base[0] + raw, span_kind=span_kind))
    return [token for token in tokens if token.raw]


def _script(opening: MarkupToken, rest: Sequence[MarkupToken]) -> Sequence[MarkupToken]:
    """The tokens up to the end of a script that has no words. `rest` is in reverse order."""
    following, depth = rest[: -_LONGEST_SCRIPT - 1 : -1], 1
    for at, token in enumerate(following if opening.kind is TokenKind.OPENING else ()):
        depth += (token.kind is TokenKind.OPENING) - (token.kind is TokenKind.CLOSING)
        if not depth:
            text = "".join(one.raw for one in following[:at] if one.kind is TokenKind.TEXT)
            return () if _SCRIPT_WORDS.match(unescape(text)) else following[: at + 1]
    return ()


def _is_menu(run: Sequence[MarkupToken]) -> bool:
    """Whether it has several links or labels, and no word outside them."""
    items = depth = 0
    for token in run:
        if token.name in _ITEMS and token.kind is TokenKind.OPENING:
            items, depth = items + 1, depth + 1
        elif token.name in _ITEMS and token.kind is TokenKind.CLOSING:
            depth -= 1
        elif not depth and has_words(token):
            return False
    return items > 1


def _with_items_as_breaks(run: Sequence[MarkupToken]) -> Iterator[MarkupToken]:
    for token in run:
        is_item = token.name in _ITEMS and token.kind is not TokenKind.ATOM
        yield token._replace(kind=TokenKind.BREAK) if is_item else token


def _with_cells_apart(run: Sequence[MarkupToken]) -> Sequence[MarkupToken]:
    """Elements that would run two words together are set apart by a style sheet."""
    tokens, depth = list[MarkupToken](), 0
    for at, token in enumerate(run):
        if not depth and has_words(token):
            return run
        if not depth and token.kind is TokenKind.OPENING and at > 1:
            before, closing, _, after = run[at - 2 : at + 2]
            are_texts = before.kind is after.kind is TokenKind.TEXT
            is_joint = are_texts and closing.kind is TokenKind.CLOSING
            if is_joint and TWO_WORDS.match(before.raw[-1] + after.raw[0]):
                tokens.append(MarkupToken(TokenKind.BREAK, ""))
        depth += (token.kind is TokenKind.OPENING) - (token.kind is TokenKind.CLOSING)
        tokens.append(token)
    return tokens
