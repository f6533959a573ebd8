"""Splits a text's tokens into sentences, and long sentences into clauses.

The tokeniser has already kept the full stops of abbreviations and decimals inside their tokens.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from motet_shared.languages.base import Token
from motet_shared.text.punctuation import CLAUSE_ENDS, CLOSING, OPENING, QUOTES, SENTENCE_ENDS

_LAYOUT = frozenset("\t\n\v\f\r\x85\u2028\u2029")
_MAY_END = SENTENCE_ENDS | {"...", "etc.", "a.m.", "p.m."}
_MAX_QUOTED_TOKENS = 40
"""An opening quote or bracket holds sentences together for this many tokens, if never closed."""


def is_layout(space: str) -> bool:
    """Whether white space ends a line or a cell, and so any sentence."""
    return not _LAYOUT.isdisjoint(space)


def split_sentences(tokens: Sequence[Token]) -> list[range]:
    starts = [0]
    ending = ""  # the last token, closing marks aside, if a sentence may end with it
    opened: list[int] = []
    for position, (space, token) in enumerate(tokens):
        if opened and position - opened[-1] > _MAX_QUOTED_TOKENS:
            opened.clear()
        in_quotes = bool(opened) and tokens[opened[-1]][1] == '"'
        closes = token in CLOSING or (token == '"' and in_quotes)
        follows_end = ending and not (opened or closes) and _can_start(tokens, position, ending)
        if position and (is_layout(space) or follows_end):
            starts.append(position)
            opened.clear()
            closes = token in CLOSING
        if closes:
            del opened[-1:]
        elif token in OPENING or token == '"':
            opened.append(position)
        if token in _MAY_END:
            ending = token
        elif not closes and token != "'":
            ending = ""
    return [range(start, end) for start, end in pairwise([*starts, len(tokens)]) if start < end]


def _can_start(tokens: Sequence[Token], position: int, ending: str) -> bool:
    space, token = tokens[position]
    previous = tokens[position - 1][1]
    if token in SENTENCE_ENDS or token in CLAUSE_ENDS or (ending.isascii() and not space):
        return False
    if previous in SENTENCE_ENDS:
        return True
    if ending.isascii():  # after a quotation, an ellipsis or "p.m.", only a capital tells
        return token[0].isupper() or token == '"' or token in OPENING
    return ending == "。" or token in OPENING or token == '"'


def split_clauses(tokens: Sequence[Token], sentence: range, limit: int) -> Iterator[range]:
    """Segments of at most `limit` tokens, cut at the strongest and then the latest mark."""
    start = sentence.start
    while sentence.stop - start > limit:
        ends = range(start + limit // 4 + 1, start + limit + 1)
        end = max(ends, key=lambda end: (_break_strength(tokens, end), end))
        yield range(start, end)
        start = end
    yield range(start, sentence.stop)


def _break_strength(tokens: Sequence[Token], position: int) -> int:
    previous, (space, token) = tokens[position - 1][1], tokens[position]
    if token in CLOSING or token in SENTENCE_ENDS or token in CLAUSE_ENDS:
        return 0
    if previous in SENTENCE_ENDS or previous in (";", "；"):
        return 4
    return 3 if previous in CLAUSE_ENDS else 2 if space else 1


def first_words(words: Sequence[str], continues: bool = False) -> Iterator[int]:
    """The positions that take a capital: each sentence's first, opening marks aside."""
    due = not continues
    for position, word in enumerate(words):
        if word in SENTENCE_ENDS:
            due = True
        elif due and word in QUOTES and position and words[position - 1] != ".":
            due = False  # "Why?" he asked.
        elif due and (word[0].isalnum() or len(word) > 1):
            due = False
            yield position
