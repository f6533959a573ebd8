"""Cuts a passage into the segments that are decoded together, and spaces their translations."""

from collections.abc import Iterator
from typing import NamedTuple

from motet_services.normalizer.chat.reader import ChatReader
from motet_services.normalizer.pairs import Passage
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.documents import PrepareOptions
from motet_shared.languages.base import Language
from motet_shared.sentence import MAX_SENTENCE_TOKENS
from motet_shared.text.punctuation import CLAUSE_ENDS, SENTENCE_ENDS
from motet_shared.text.sentences import is_layout, split_clauses, split_sentences
from motet_shared.text.spans import MASK, pattern_finder

CLAUSE_TOKENS = 80
"""A longer sentence is translated in pieces, since a chart's time grows faster than its length."""

_LIST_ITEM = "item"
_BULLET = r"(?:[-–*+•·]|#{1,6}|>{1,6}|\d{1,3}[.)])(?<=(?:^|[\r\n])[ \t]*\S{1,6})(?= )"
BULLETS = pattern_finder(_LIST_ITEM, "[-–*+•·#>.)] ", _BULLET)
ITEM_LETTERS = pattern_finder(
    "code", r"[A-Za-z][)）]", r"(?:(?<=[(（])(?:[A-Za-z]|[ivx]{2,4}|es)|(?<!\S)[a-z])(?=[)）])"
)
"""The letters of `(a)`, `(ii)`, `b)` and `book(s)`."""
_ENDS = SENTENCE_ENDS | CLAUSE_ENDS


class Segment(NamedTuple):
    positions: range
    is_last_of_clause: bool = True
    is_last_of_sentence: bool = True
    is_first_of_sentence: bool = True
    is_before_wall: bool = False


def split_segments(
    passage: Passage, chat: ChatReader, options: PrepareOptions, continues: bool
) -> Iterator[Segment]:
    """`continues` says that the passage starts in the middle of a sentence."""
    tokens, start = passage.tokens, 0
    limit = CLAUSE_TOKENS if options.split else MAX_SENTENCE_TOKENS
    for end, wall in [*(passage.walls or {}).items(), (len(tokens), None)]:
        sentences = split_sentences(tokens[start:end]) if options.split else [range(end)]
        for sentence in (range(start + one.start, start + one.stop) for one in sentences):
            stop_if_cancelled()
            if _is_bullet(passage, sentence.start):
                yield Segment(sentence[:1])
                sentence = sentence[1:]
            if not sentence:
                continue
            continues &= not is_layout(tokens[sentence.start][0])
            punctuates = options.split and options.punctuate
            for clause in chat.clauses(tokens, sentence) if punctuates else [sentence]:
                for part in split_clauses(tokens, clause, limit):
                    ends = part.stop == clause.stop, part.stop == sentence.stop
                    is_first = part.start == sentence.start and not continues
                    yield Segment(part, *ends, is_first, bool(wall) and part.stop == end)
            continues = False
        if wall:
            yield Segment(range(end, end + 1))
            start, continues = end + 1, wall.continues


def space_before(passage: Passage, position: int, target: Language, is_kept: bool) -> str:
    """The space before a segment: the source's layout, or else the target language's own.

    `is_kept` says that markup needs whatever space the source has there.
    """
    (space, token), walls = passage.tokens[position], passage.walls or {}
    if position == 0 or len(space) > 1 or is_layout(space) or _is_bullet(passage, position - 1):
        return space
    before, own = walls.get(position - 1), walls.get(position)
    if (before and (before.opens or token in _ENDS)) or (own and not own.opens):
        return space * is_kept
    if target.spaced:
        return " "
    previous = passage.tokens[position - 1][1]
    is_word = previous.isalnum() or previous == MASK
    is_wide = any(
        not passage.spans[at].text.isascii() for at in (position - 1, position) if at in walls
    )
    return space if is_kept or (is_word and not is_wide) else ""


def _is_bullet(passage: Passage, position: int) -> bool:
    return position in passage.spans and passage.spans[position].kind == _LIST_ITEM
