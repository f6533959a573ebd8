"""Cuts a translated sentence into parts of given lengths, between its words."""

import re
from collections.abc import Sequence
from itertools import accumulate

from motet_gateway.documents.inline import Code, Piece, Role, closings, merged, visible
from motet_gateway.documents.text import is_unspaced
from motet_shared.languages.segmenter import word_edges
from motet_shared.text.punctuation import CLAUSE_ENDS, CLOSING, SENTENCE_ENDS

# Costs, beside that of missing the wanted place by one part's length, which is 1.
_AFTER_MARK = -0.5
_WITHIN_TAGS = 0.4
_BEFORE_PARTICLE = 0.6

_MARKS = SENTENCE_ENDS | CLAUSE_ENDS - {":", "："}  # a speaker stays with what is said
_WIDE_MARKS = "".join(mark for mark in _MARKS if not mark.isascii())
_GAP = re.compile(rf"(?: ++|[{_WIDE_MARKS}]++[{re.escape(''.join(CLOSING))}]*+ *+)(?=.)")
_PARTICLES = "的地得了着著过過们們吗嗎呢吧啊"


def cut(pieces: Sequence[Piece], shares: Sequence[int], reopen: bool) -> list[list[Piece]]:
    """A part for each share. If there are too few words, the last parts are empty.

    With `reopen`, a pair of tags that is cut is closed, and opened again in the next part.
    """
    if len(shares) == 1:
        return [[*pieces]]
    places = iter(_places(pieces, shares))
    closing_of = closings(pieces)
    parts: list[list[Piece]] = [[]]
    still_open: list[int] = []
    done, place = 0, next(places, None)

    def start_part() -> None:
        nonlocal place
        place = next(places, None)
        held = still_open if reopen else []
        parts[-1] = _without_final_space(parts[-1])
        parts[-1] += (pieces[closing_of[at]] for at in reversed(held))
        parts.append([pieces[at] for at in held])

    for at, piece in enumerate(pieces):
        if isinstance(piece, Code):
            if piece.role is Role.CLOSING:
                still_open.pop()
            elif place == done:
                start_part()
            still_open += [at] * (piece.role is Role.OPENING)
            parts[-1].append(piece)
            continue
        while place is not None and place < done + len(piece):
            parts[-1].append(piece[: place - done])
            piece, done = piece[place - done :], place
            start_part()
        parts[-1].append(piece)
        done += len(piece)
    return [*map(merged, parts), *([] for _ in shares[len(parts) :])]


def _without_final_space(pieces: list[Piece]) -> list[Piece]:
    *rest, last = merged(pieces) or [""]
    return [*rest, last.rstrip(" ") if isinstance(last, str) else last]


def _places(pieces: Sequence[Piece], shares: Sequence[int]) -> list[int]:
    """Where each part after the first starts in the visible text."""
    text = visible(pieces)
    costs = _costs(text, pieces)
    free, places = sorted(costs), []
    for left, share in zip(range(len(shares) - 2, -1, -1), accumulate(shares), strict=False):
        wanted, scale = len(text) * share / sum(shares), len(shares) / max(len(text), 1)
        if options := free[: max(len(free) - left, 1)]:
            _, place = min((abs(at - wanted) * scale + costs[at], at) for at in options)
            places.append(place)
            free = free[free.index(place) + 1 :]
    return places


def _costs(text: str, pieces: Sequence[Piece]) -> dict[int, float]:
    """The cost of each place between two words."""
    costs = {
        gap.end(): _AFTER_MARK * (gap[0][0] in _MARKS or text[gap.start() - 1] in _MARKS)
        for gap in _GAP.finditer(text)
        if gap.start()
    }
    for at in word_edges(text)[1:-1] if any(map(is_unspaced, text)) else ():
        if all(is_unspaced(each) and each.isalpha() for each in text[at - 1 : at + 1]):
            costs[at] = _BEFORE_PARTICLE * (text[at] in _PARTICLES)
    offsets = [*accumulate((len(visible([piece])) for piece in pieces), initial=0)]
    done = 0
    for opening, closing in sorted(closings(pieces).items()):
        for at in range(max(offsets[opening] + 1, done), offsets[closing]):
            if at in costs:
                costs[at] += _WITHIN_TAGS
        done = max(done, offsets[closing])
    return costs
