"""Takes brackets and quotation marks out of the decoders' hands, so that they stay paired.

What a pair encloses is translated apart. Direct speech and a leading label stay where they
are, between walls. A parenthesis becomes an aside, and any other phrase moves like a name.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from motet_shared.documents import InlineElement
from motet_shared.languages.base import Language, Token
from motet_shared.text.punctuation import CLAUSE_ENDS, SENTENCE_ENDS
from motet_shared.text.sentences import is_layout
from motet_shared.text.spacing import space_tokens
from motet_shared.text.spans import ASIDE, MASK, NAME, TextSpan

MAY_HAVE_PAIRS = re.compile(r"""[()\[\]{}"（）［］【】〔〕《》〈〉「」『』“”„‘«»＂\0]|(?<!\w)'""")

_FAMILIES = ("(（ )）", "[［ ]］", "{ }", "【 】", "〔 〕", "《 》", "〈 〉", "« »")
_QUOTE_FAMILIES = ('“" ”"', "‘' ’'", "「 」", "『 』")
_OPENS, _CLOSES = (
    {mark: family[0] for family in _FAMILIES + _QUOTE_FAMILIES for mark in family.split()[side]}
    for side in (0, 1)
)
_QUOTATIONS = frozenset("“‘「『«")
_TITLES = frozenset("《〈")
_ENDS = SENTENCE_ENDS | {"...", "……"}
_MAX_NESTING = 6
_LONGEST_PHRASE = 10


class Wall(NamedTuple):
    """A mark that stays between the translations of what is before it and what is after."""

    opens: bool
    continues: bool
    """Whether the words after it go on with a sentence."""
    is_speech: bool = False


class Passage(NamedTuple):
    """A block's tokens, and the spans, markup and walls among them."""

    tokens: Sequence[Token]
    spans: dict[int, TextSpan]
    elements: Sequence[InlineElement] = ()
    walls: dict[int, Wall] | None = None
    """Each is a span too."""


class Enclosed(NamedTuple):
    """What a pair encloses, with its marks as the target language writes them."""

    opening: str
    passage: Passage
    closing: str
    continues: bool
    is_quoted: bool
    source: str
    """Its words in their own marks."""


class PairReader:
    def __init__(self, source: Language, target: Language, passage: Passage) -> None:
        self._source, self._target, self._passage = source, target, passage
        self._tokens, spans = passage.tokens, passage.spans
        # Braces are symbols, and so spans.
        self._words = [
            spans[at].text if at in spans and spans[at].text in ("{", "}") else word
            for at, (_, word) in enumerate(self._tokens)
        ]
        self._owners = [-1] * len(self._tokens)
        for index, element in enumerate(passage.elements):
            self._owners[element.start : element.end] = [index] * (element.end - element.start)

    def read(self, span_of: Callable[[Enclosed], TextSpan], learnt: Container[str]) -> Passage:
        """The passage with one span for each pair that moves, and walls for the other marks.

        A short parenthesis stays in its sentence if the model has `learnt` phrases with its marks.
        """
        closings = self._find_pairs()
        extents: dict[int, int] = {}  # the pairs that move
        marks: dict[int, tuple[str, Wall]] = {}
        done = -1
        for at, word in enumerate(self._words):
            if at <= done or at in marks:
                continue
            if at not in closings:
                if (word in _OPENS or word in _CLOSES or word == MASK) and (
                    lone := self._lone_mark(at)
                ):
                    marks[at] = lone
                continue
            end, is_apart = closings[at], self._stands_apart(at, closings[at], marks)
            if not is_apart and self._owners[at] == self._owners[end]:
                if not (word in learnt and self._words[end] in learnt and self._is_plain(at, end)):
                    extents[at] = end
                done = end
                continue
            opening, closing = self._written(at, end)
            is_speech = is_apart and _OPENS[word] in _QUOTATIONS
            goes_on = not is_apart or (is_speech and self._words[end - 1] not in ".。")
            marks[at] = opening, Wall(True, self._continues(at + 1, not is_apart), is_speech)
            marks[end] = closing, Wall(False, self._continues(end + 1, goes_on), is_speech)
        return self._rebuilt(extents, marks, span_of) if extents or marks else self._passage

    def _find_pairs(self) -> dict[int, int]:
        """The position of each opening mark's partner on its line."""
        closings, opened = {}, list[int]()
        for at, word in enumerate(self._words):
            if opened and is_layout(self._tokens[at][0]):
                opened.clear()
            if word not in _OPENS and word not in _CLOSES:
                continue
            families = [_OPENS[self._words[start]] for start in opened]
            if _CLOSES.get(word) in families and self._may_close(at):
                depth = len(families) - 1 - families[::-1].index(_CLOSES[word])
                closings[opened[depth]] = at
                del opened[depth:]
            elif word in _OPENS and self._may_open(at):
                opened.append(at)
                del opened[:-_MAX_NESTING]
        return closings

    def _may_open(self, at: int) -> bool:
        """A straight quote shows by its spaces which it does: that of `5" nail` does not open."""
        if self._words[at] not in _CLOSES or not self._source.spaced:
            return True
        follows_word = at > 0 and not self._tokens[at][0] and self._is_word(at - 1)
        return not follows_word and at + 1 < len(self._tokens) and not self._tokens[at + 1][0]

    def _may_close(self, at: int) -> bool:
        is_straight = self._words[at] in _OPENS and self._source.spaced
        return not (is_straight and self._tokens[at][0] and self._may_open(at))

    def _is_word(self, at: int) -> bool:
        return self._words[at] == MASK or self._words[at][-1].isalnum()

    def _starts_line(self, at: int) -> bool:
        return at in (0, len(self._tokens)) or is_layout(self._tokens[at][0])

    def _stands_apart(self, start: int, end: int, marks: dict[int, tuple[str, Wall]]) -> bool:
        """Whether a pair is a sentence of its own, or a label before one."""
        family, last = _OPENS[self._words[start]], self._words[end - 1]
        before = "." if self._starts_line(start) else self._words[start - 1]
        leads = before in _ENDS or (start - 1 in marks and not marks[start - 1][1].continues)
        is_last = self._starts_line(end + 1)
        if family in _QUOTATIONS:
            is_introduced = leads or before in CLAUSE_ENDS or start - 1 in marks
            # English puts its sentence's full stop or comma inside a quoted phrase.
            is_own = last not in ".," or is_introduced or not self._source.spaced
            return (is_own and (last in _ENDS or last in CLAUSE_ENDS)) or (leads and is_last)
        is_subject = family != "(" and not is_last and self._words[end + 1].islower()
        return leads and (is_last or not (is_subject or family in _TITLES))

    def _is_plain(self, start: int, end: int) -> bool:
        """Whether a pair holds a few words, with no markup or marks that could end a segment."""
        inside = range(start + 1, end)
        return 0 < len(inside) <= _LONGEST_PHRASE and all(
            (self._words[at].isalnum() or self._words[at] == MASK)
            and (self._source.spaced or not self._tokens[at][0])
            and self._owners[at] == self._owners[start]
            for at in inside
        )

    def _continues(self, at: int, otherwise: bool) -> bool:
        """Whether a sentence goes on at a token, by its case if it has any."""
        first = self._words[at][0] if at < len(self._words) else ""
        return first.islower() if self._source.spaced and first.isalpha() else otherwise

    def _lone_mark(self, at: int) -> tuple[str, Wall] | None:
        """A bracket without a partner, such a quote at a line's edge, or a sentence's footnote."""
        word = self._words[at]
        if word == MASK:
            span = self._passage.spans[at]
            is_footnote = span.kind == ASIDE and at > 0 and self._words[at - 1] in _ENDS
            return (span.text, Wall(False, False)) if is_footnote else None
        opens = word in _OPENS and (word not in _CLOSES or self._starts_line(at))
        if (_OPENS.get(word) or _CLOSES[word]) in _QUOTATIONS:
            if word in "'’" or not self._starts_line(at + (not opens)):
                return None
            word = self._in_target(word, word)[not opens] if word == '"' else word
        continues = self._continues(at + 1, not self._starts_line(at) and word not in ")）")
        return self._target.marks.get(word, word), Wall(opens, continues)

    def _written(self, start: int, end: int) -> tuple[str, str]:
        opening, closing = self._words[start], self._words[end]
        if _OPENS[opening] == "(":  # Chinese has them in two widths, and mixes them
            closing = ")" if opening == "(" else "）"
        return self._in_target(opening, closing)

    def _in_target(self, opening: str, closing: str) -> tuple[str, str]:
        (_, opening), _, (_, closing) = space_tokens(self._target, [opening, "x", closing])
        return opening, closing

    def _rebuilt(
        self,
        extents: dict[int, int],
        marks: dict[int, tuple[str, Wall]],
        span_of: Callable[[Enclosed], TextSpan],
    ) -> Passage:
        inner, outer = self._share_elements(extents)
        tokens, spans, walls = list[Token](), dict[int, TextSpan](), dict[int, Wall]()
        moved: list[int] = []  # the new position of each token
        while (at := len(moved)) < len(self._tokens):
            (space, word), position = self._tokens[at], len(tokens)
            moved += [position] * (extents.get(at, at) + 1 - at)
            if at in extents:
                enclosed, after = self._enclosed(at, extents[at], inner[at])
                is_aside = _OPENS[self._words[at]] == "("
                spans[position] = span_of(enclosed)._replace(kind=ASIDE if is_aside else NAME)
                if is_aside and self._source.spaced != self._target.spaced:
                    space = " " * self._target.spaced
                tokens += (space, MASK), *after
                continue
            if at in marks:
                text, walls[position] = marks[at]
                spans[position], word = TextSpan(0, 0, "symbol", text), MASK
            elif at in self._passage.spans:
                spans[position] = self._passage.spans[at]
            tokens.append((space, word))
        elements = [
            one._replace(start=moved[one.start], end=moved[one.end - 1] + 1) for one in outer
        ]
        return Passage(tokens, spans, elements, walls)

    def _share_elements(
        self, extents: dict[int, int]
    ) -> tuple[dict[int, list[InlineElement]], list[InlineElement]]:
        """The elements inside each pair, and the others."""
        starts, outer = list(extents), []
        inner: dict[int, list[InlineElement]] = {start: [] for start in starts}
        for one in self._passage.elements:
            index = bisect_right(starts, one.start - 1) - 1
            if index >= 0 and one.end <= extents[start := starts[index]]:
                shift = start + 1
                inner[start].append(one._replace(start=one.start - shift, end=one.end - shift))
            else:
                outer.append(one)
        return inner, outer

    def _enclosed(
        self, start: int, end: int, elements: Sequence[InlineElement]
    ) -> tuple[Enclosed, Sequence[Token]]:
        """Also gives the mark at its end that belongs to the sentence round it, if one does."""
        family, (opening, closing) = _OPENS[self._words[start]], self._written(start, end)
        is_marked_up = any(one.end == end - start - 1 for one in elements)
        has_mark = family in _QUOTATIONS and self._words[end - 1] in ".," and end > start + 2
        stop = end - (has_mark and not is_marked_up)
        tokens = list(self._tokens[start + 1 : stop])
        spans = self._passage.spans
        own = {at - start - 1: spans[at] for at in range(start + 1, stop) if at in spans}
        tokens[:1] = [("", word) for _, word in tokens[:1]]
        is_phrase = (family == "(" or family in _QUOTATIONS) and self._words[end - 1] not in _ENDS
        leads = self._starts_line(start) or self._words[start - 1] in _ENDS
        continues = self._continues(start + 1, is_phrase and not leads)
        passage = Passage(tokens, own, elements)
        words = (
            space + (own[at].text if at in own else word) for at, (space, word) in enumerate(tokens)
        )
        source = "".join([self._words[start], *words, self._words[end]])
        enclosed = Enclosed(opening, passage, closing, continues, family in _QUOTATIONS, source)
        return enclosed, self._tokens[stop:end]
