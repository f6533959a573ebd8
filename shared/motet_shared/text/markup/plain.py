"""Tokenises the markup that plain text often has: Markdown, ICU messages, tags and escapes.

A Markdown parser gives no offsets within a line, and would read `2*3*4` as emphasis.
Each pattern stops at its own next start, or is bounded, so a search takes linear time.
"""

import re
from collections.abc import Container
from typing import NamedTuple

from motet_shared.cancellation import stop_if_cancelled
from motet_shared.text.markup import icu
from motet_shared.text.markup.html_names import BLOCKS, CODE
from motet_shared.text.markup.markdown_blocks import DEFINITION, verbatim_ranges
from motet_shared.text.markup.tokens import MAX_DEPTH, InnerText, MarkupToken, TokenKind, pair_tags
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.protected import FORMULA
from motet_shared.text.punctuation import SENTENCE_ENDS
from motet_shared.text.spans import ASIDE

_CUE = re.compile(r"[*_~`|\[\\{<$#>\r\n]|\A[\s\d.)]*+[-+]")
_URL_PART = r"(?:[[!-~]--[|<>()\[\]\\`*?]]|\[\w*+\]|\([^\s()]*+\))"
_KEPT_TAGS = "|".join(sorted({*CODE, "script", "style"}))
_KINDS = {
    "break": (
        r"^[ \t>]*+(?=[|: \t]*+[\-*_=])[\-*_=|: \t]++(?=\r|$)",  # a rule, or a table's
        # Quotes, bullets, headings, task boxes and the label of a footnote.
        r"^[ \t]*+(?:>(?![=<_.])[ \t]*+|(?:[\-*+]|\d{1,9}[.)]|#{1,6})[ \t]++)++(?:\[[ xX]\] )?",
        r"^\[\^[^\s\[\]]++\]:|\[![A-Z]++\]|(?<= )#++[ \t]*+(?=\r|$)|\{#[\w\-]++\}",
        r"\|++|\{%[^{}\n]*+\}|\\(?=\r|$)|(?:\\(?:[nrt](?![a-z]*+\{)))++",
    ),
    "text": (
        rf"(?<![A-Za-z])(?:[A-Za-z]{{2,20}}://|www\.){_URL_PART}*(?:\?(?:{_URL_PART}|\|(?=\w))*)?"
        r"(?<![_~.,;:!?])",
        r"\{\{[^{}\n]{1,100}+\}\}|(?<![A-Za-z\d]):[a-z\d_+\-]{1,40}+:",
        r"__(?:init|main|name|file|all|str|repr|call|dict|doc|class|version|future|pycache)__",
    ),
    "code": (r"(?:(?<![A-Za-z\d])[A-Za-z]:|\\\\[\w.\-]++|%\w++%)(?:\\(?:[.\-]?[A-Za-z\d_])++)++",),
    "field": (
        r"(?<!`)(?P<ticks>`++)[^\n]{1,1000}?(?<!`)(?P=ticks)(?!`)",
        FORMULA,
        rf"<(?P<kept>{_KEPT_TAGS})\b(?:(?!<(?P=kept)\b)[\s\S])*?</(?P=kept)>",
        r"<!--(?:(?!<!--)[\s\S])*?-->|!?\[\[[^\[\]\n]++\]\]|\\[a-zA-Z]++\{[^{}\n]*+\}",
        r"\{\s*+\w++\s*+,\s*+(?:number|date|time|duration|ordinal|spellout)\b[^{}]*+\}",
        icu.QUOTED,
    ),
    "link": (r"<(?:[A-Za-z][\w+.\-]{1,30}+:[^\s<>]*+|[\w.+\-]++@[\w.\-]++)>",),
    "symbol": (r"\\[[!-/:-@\[-`{-~]--']",),
    ASIDE: (r"\[\^[^\s\[\]]++\]|(?<=[^\s\[\]]|\d\])\[\d{1,3}(?:[,\-–] ?\d{1,3})*+\](?![(:])",),
    "argument": (icu.ARGUMENT,),
    "count": ("#",),
    "apostrophe": (r"(?<=\w)''(?=\w)",),
    "tag": (
        r"<(?P<slash>/?)(?P<name>[A-Za-z\d][\w:\-]{0,50}+)"
        r"""(?:\s++[\w\-]++=(?:"[^"<\n]*+"|'[^'<\n]*+'|[\w\-]++)(?: [a-z]++(?!=))*+)*+ ?/?>""",
        r"\[(?P<slash>/?)(?P<name>[bisu]|url|color|size|quote)(?:=[^\s\[\]]++)?\](?![(\[]\w)",
    ),
    "bracket": (r"!?\[",),
    "bracket_end": (r"\]",),
    "emphasis": (r"\*++|_++|~~++",),
    "blank_line": (r"\n[ \t\r]*+(?=\n)",),
}
_INLINE = LazyPattern(
    "(?m)" + "|".join(f"(?P<{kind}>{'|'.join(patterns)})" for kind, patterns in _KINDS.items())
)
_DESTINATION = re.compile(
    r"""\([ \t]*+(?:<[^<>\n]*+>|(?:\\[()]|[^\s()]|\([^\s()]*+\))*+)"""
    r"""(?:\s++(?:"[^"\n]*+"|'[^'\n]*+'))?[ \t]*+\)"""
)
_LABEL = re.compile(r"\[([^\[\]\n]{0,200}+)\]")
_LIKELY_LABEL = re.compile(r"[a-z\d][a-z\d_\-]++|\d")
_LONGEST_LABEL = 200
_LONGEST_EMPHASIS = 3
_MAX_NESTING = 8
"""Arguments and images that are nested more deeply are kept as they are."""


def tokenise_plain(text: str) -> list[MarkupToken]:
    """The last token is a BREAK."""
    if not _CUE.search(text):
        return [MarkupToken(TokenKind.TEXT, text), MarkupToken(TokenKind.BREAK, "")]
    labels = {label.casefold() for label in DEFINITION.findall(text)} if "]:" in text else ()
    tokens, done = list[MarkupToken](), 0
    for start, end in [*verbatim_ranges(text), (len(text), len(text))]:
        tokens += _Scanner(text[done:start], labels).scan()
        tokens.append(MarkupToken(TokenKind.BREAK, text[start:end]))
        done = end
    return tokens


class _Opener(NamedTuple):
    """Markup that is text, unless its closing partner follows."""

    mark: str
    token: int
    """Its index among the tokens."""
    end: int
    """In the text."""


class _Scanner:
    def __init__(self, text: str, labels: Container[str], selections: tuple[str, ...] = ()) -> None:
        """`selections` has the kind of each ICU argument that the text is inside."""
        self._text, self._labels, self._selections = text, labels, selections
        self._arguments = icu.IcuArguments(text)
        self._tokens: list[MarkupToken] = []
        self._openers: list[_Opener] = []

    def scan(self) -> list[MarkupToken]:
        done = 0
        while match := _INLINE.compiled.search(self._text, done):
            stop_if_cancelled()
            self._add(TokenKind.TEXT, self._text[done : match.start()])
            done = self._read(match) or match.end()
        self._add(TokenKind.TEXT, self._text[done:])
        return pair_tags(self._tokens)

    def _read(self, match: re.Match[str]) -> int | None:
        """Adds a match's tokens, and gives the end of whatever it read after the match."""
        kind, raw = match.lastgroup or "", match[0]
        if kind == "argument":
            return self._argument(match)
        if kind == "bracket_end":
            return self._bracket_end(match.start())
        if kind == "bracket":
            self._open(raw, raw, match.end())
        elif kind == "emphasis":
            self._emphasis(match)
        elif kind == "tag":
            self._tag(match)
        elif raw.strip() == "#" and {*self._selections} - {"select"}:
            for part in raw.partition(
                "#"
            ):  # the count of a plural, even if it looks like a heading
                self._add(TokenKind.ATOM if part == "#" else TokenKind.TEXT, part, "number")
        elif kind == "apostrophe" and self._selections:
            self._add(TokenKind.TEXT, "'")
        elif kind in ("text", "count", "apostrophe", "blank_line"):
            self._add(TokenKind.TEXT, raw)
            if kind == "blank_line":
                self._openers.clear()
        elif kind == "break" or "\n" in raw:
            self._add(TokenKind.BREAK, raw)
        else:
            self._add(TokenKind.ATOM, raw, kind)
        return None

    def _add(self, kind: TokenKind, raw: str, span_kind: str = "field") -> None:
        if raw:
            self._tokens.append(MarkupToken(kind, raw, span_kind=span_kind))

    def _open(self, mark: str, raw: str, end: int, unpaired: TokenKind = TokenKind.TEXT) -> None:
        self._openers.append(_Opener(mark, len(self._tokens), end))
        del self._openers[:-MAX_DEPTH]
        self._add(unpaired, raw)

    def _find_opener(self, *marks: str) -> int | None:
        """The latest with one of the marks. As in CommonMark, nothing reaches out of brackets."""
        for at in reversed(range(len(self._openers))):
            if self._openers[at].mark in marks:
                return at
            if self._openers[at].mark.endswith("["):
                break
        return None

    def _close(self, at: int, raw: str, count: int = 1) -> None:
        """Makes one OPENING of `count` openers, of which `at` is the last."""
        openers = self._openers[at + 1 - count : at + 1]
        del self._openers[at + 1 - count :]
        opening = "".join(self._tokens[one.token].raw for one in openers)
        for one in openers:
            self._tokens[one.token] = MarkupToken(TokenKind.TEXT, "")
        self._tokens[openers[-1].token] = MarkupToken(TokenKind.OPENING, opening)
        self._add(TokenKind.CLOSING, raw)

    def _emphasis(self, match: re.Match[str]) -> None:
        run, start, end = match[0], *match.span()
        before, after = self._text[start - 1 : start] or " ", self._text[end : end + 1] or " "
        marks = [run] if run[0] == "~" else list(run)

        def is_in_word(outside: str, inside: str) -> bool:
            if run[0] == "_" or not outside.isalnum():
                return outside.isalnum()
            return outside.isascii() and (run != "**" or (outside + inside).strip().isdigit())

        is_markup = len(run) <= _LONGEST_EMPHASIS
        while marks and is_markup and not (before.isspace() or is_in_word(after, before)):
            if (at := self._find_opener(marks[0])) is None:
                break
            latest = self._openers[at]
            together = self._openers[max(at + 1 - len(marks), 0) : at + 1]
            count = sum(one.end == latest.end for one in together)
            self._close(at, "".join(marks[:count]), count)
            del marks[:count]
        for mark in marks:
            if is_markup and not (after.isspace() or is_in_word(before, after)):
                self._open(mark, mark, end)
            else:
                self._add(TokenKind.TEXT, mark)

    def _tag(self, match: re.Match[str]) -> None:
        raw, name = match[0], match["name"].lower()
        unpaired = TokenKind.ATOM if raw[0] == "<" else TokenKind.TEXT
        if name in BLOCKS and raw[0] == "<":
            self._add(TokenKind.BREAK, raw)
        elif not match["slash"] and not raw.endswith("/>"):
            self._open(name, raw, match.end(), unpaired)
        elif match["slash"] and (at := self._find_opener(name)) is not None:
            self._close(at, raw)
        else:
            self._add(unpaired, raw)

    def _bracket_end(self, start: int) -> int | None:
        at = self._find_opener("[", "![")
        target = None if at is None else self._link_target(self._openers[at], start)
        if at is None or not target:
            self._add(TokenKind.TEXT, "]")
            if at is not None:
                del self._openers[at]
            return None
        opener, (closing, end) = self._openers[at], target
        if opener.mark == "[":
            self._close(at, closing)
            return end
        # An image's description is no part of the sentence round it.
        description = self._tokens[opener.token + 1 :]
        del self._tokens[opener.token :], self._openers[at:]
        alt = self._text[opener.end : start]
        is_plain = not any(one.inner for one in description)
        inner = [InnerText(2, 2 + len(alt), pair_tags(description))] if is_plain else []
        self._tokens.append(MarkupToken(TokenKind.ATOM, f"![{alt}{closing}", inner=inner))
        return end

    def _link_target(self, opener: _Opener, start: int) -> tuple[str, int] | None:
        """The markup that closes a link, from its `]` on, and where that ends."""
        if destination := _DESTINATION.match(self._text, start + 1):
            return "]" + destination[0], destination.end()
        label = _LABEL.match(self._text, start + 1)
        if label and label[1]:
            is_index = self._text[opener.end - 2 : opener.end - 1].isalnum()
            is_likely = _LIKELY_LABEL.fullmatch(label[1]) and not is_index
            if is_likely or label[1].casefold() in self._labels:
                return "]" + label[0], label.end()
        words = self._text[opener.end : min(start, opener.end + _LONGEST_LABEL + 1)]
        if words.casefold() in self._labels and not words.isdigit():
            # Its words are its label, which has to be written out once they are translated.
            return f"][{words}]", label.end() if label and not label[1] else start + 1
        return None

    def _argument(self, match: re.Match[str]) -> int | None:
        if not (found := self._arguments.cases(match.end())):
            self._add(TokenKind.BREAK, match[0])
            return None
        (messages, end), start = found, match.start()
        selections = (*self._selections, match["selection"])
        before = self._text[max(start - 2, 0) : start].strip(" ")[-1:]
        continues = bool(before.strip()) and before not in SENTENCE_ENDS
        inner = [
            InnerText(
                first - start,
                last - start,
                _Scanner(self._text[first:last], self._labels, selections).scan(),
                continues=continues,
            )
            for first, last in (messages if len(selections) <= _MAX_NESTING else ())
        ]
        self._tokens.append(MarkupToken(TokenKind.ATOM, self._text[start:end], inner=inner))
        return end
