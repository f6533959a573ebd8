"""Projects inline markup from characters to source tokens, and from those to a translation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from motet_shared.documents import InlineElement
from motet_shared.languages.base import Language, Token
from motet_shared.nbest import UNLINKED
from motet_shared.text.markup.blocks import TextBlock
from motet_shared.text.spans import MASK, TextSpan

_LINK_TAG = re.compile(r"<a\s", re.IGNORECASE)
_DOTS = (".", "．", "…", "—")
_UNCOUNTED = re.compile(rf"[\s{''.join(_DOTS)}]")


class TargetWord(NamedTuple):
    space: str
    text: str
    link: int
    is_pinned: bool = False
    """Whether it must stay in the elements that its link is in, as a span must."""


class _Piece(NamedTuple):
    space: str
    text: str
    side: int = 0
    """-1 for markup that opens, and 1 for markup that closes."""


_NO_WORDS = _Piece("", "", 1)
"""Marks an element that is left empty."""


def align_to_tokens(
    source: Language, block: TextBlock, spans: Sequence[TextSpan], tokens: Sequence[Token]
) -> list[InlineElement]:
    """The block's elements with token offsets. Each covers at least one token."""
    if not block.elements:
        return []
    characters = list(block.text.replace(MASK, " "))
    for span in spans:
        characters[span.start : span.end] = [MASK, *[""] * (span.end - span.start - 1)]
    cuts = sorted({0, *(at for one in block.elements for at in (one.start, one.end))})
    texts = (source.unify("".join(characters[start:end])) for start, end in pairwise(cuts))
    offset_at = dict(zip(cuts, _offsets(texts), strict=True))
    edges = [*_offsets(token for _, token in tokens)]

    placed: list[InlineElement] = []
    parents = [range(len(tokens))]
    for element in block.elements:
        del parents[element.depth + 1 :]
        parent = parents[-1]
        start = bisect_right(edges, offset_at[element.start]) - 1
        start = min(max(start, parent.start), parent.stop - 1)
        end = min(max(bisect_left(edges, offset_at[element.end]), start + 1), parent.stop)
        placed.append(element._replace(start=start, end=end))
        parents.append(range(start, end))
    return _with_shared_words_merged(placed)


def _with_shared_words_merged(elements: Sequence[InlineElement]) -> list[InlineElement]:
    """A tag round the rest of its sibling's word stays beside it, and takes no other word."""
    merged: list[InlineElement] = []
    for one, after in zip_longest(elements, elements[1:]):
        last = merged[-1] if merged else None
        is_style = one.opening[0] == "<" and not _LINK_TAG.match(one.opening)
        is_leaf = not after or after.depth <= one.depth
        if last and is_style and is_leaf and last.depth == one.depth and one.end <= last.end:
            merged[-1] = last._replace(closing=last.closing + one.opening + one.closing)
        else:
            merged.append(one)
    return merged


def _offsets(texts: Iterable[str]) -> Iterator[float]:
    """Where each text starts in the whole, by a count that tokenising does not change."""
    count, follows_dot = 0, False
    yield 0
    for text in texts:
        count += len(_UNCOUNTED.sub("", text))
        follows_dot = text.rstrip().endswith(_DOTS) if text.strip() else follows_dot
        yield count + follows_dot / 2


def split_by_segment(
    elements: Sequence[InlineElement], segments: Sequence[range]
) -> list[list[InlineElement]]:
    """Each segment's elements. One over several opens in the first and closes in the last."""
    starts = [segment.start for segment in segments]
    split: list[list[InlineElement]] = [[] for _ in segments]
    for opening, closing, start, end, depth in elements:
        first, last = (bisect_right(starts, at) - 1 for at in (start, end - 1))
        for index in range(first, last + 1):
            split[index].append(
                InlineElement(
                    opening * (index == first),
                    closing * (index == last),
                    max(0, start - starts[index]),
                    min(len(segments[index]), end - starts[index]),
                    depth,
                )
            )
    return split


def insert_markup(words: Sequence[TargetWord], elements: Sequence[InlineElement]) -> str:
    """Joins the words, and puts each element once around the words aligned to its tokens."""
    pieces = _render(words, elements)
    if _NO_WORDS in pieces:
        pieces = _render(_with_a_word_pinned(words, elements), elements)
    pieces = [piece for piece in pieces if piece.text]
    spaces = ["", *(piece.space for piece in pieces[1:]), ""]
    for at, piece in enumerate(pieces):
        if piece.side and _is_emphasis(piece.text) and _needs_space(pieces, at):
            spaces[at + (piece.side > 0)] = " "
    return "".join(space + piece.text for space, piece in zip(spaces, pieces, strict=False))


def _with_a_word_pinned(
    words: Sequence[TargetWord], elements: Sequence[InlineElement]
) -> list[TargetWord]:
    """Pins a word of each element, for a translation in which their words are entangled."""
    own = (
        next((at for at, word in enumerate(words) if one.start <= word.link < one.end), None)
        for one in elements
    )
    chosen = set(own)
    return [
        word._replace(is_pinned=True) if at in chosen else word for at, word in enumerate(words)
    ]


def touches_emphasis(elements: Sequence[InlineElement], position: int) -> bool:
    """Whether Markdown's emphasis opens or closes at a position."""
    return any(
        _is_emphasis(mark) and at == position
        for one in elements
        for mark, at in ((one.opening, one.start), (one.closing, one.end))
    )


def _is_emphasis(mark: str) -> bool:
    return bool(mark) and not mark.strip("*_~")


def _needs_space(pieces: Sequence[_Piece], at: int) -> bool:
    """Markdown reads no emphasis in `**注意：**请`, `我_很_好` or `*a**b*`."""
    mark, side = pieces[at].text, pieces[at].side
    if not 0 < at < len(pieces) - 1:
        return False
    outer, inner = pieces[at + side], pieces[at - side]
    outside, inside = outer.text[min(side, 0)], inner.text[min(-side, 0)]
    if outside == mark[0] and outer.side != side:
        return True
    return outside.isalnum() and (mark[0] == "_" or not inside.isalnum())


def _render(words: Sequence[TargetWord], elements: Sequence[InlineElement]) -> list[_Piece]:
    if not elements:
        return [_Piece(word.space, word.text) for word in words if word.text]
    roots = [at for at, element in enumerate(elements) if element.depth == elements[0].depth]
    places = _place_siblings([word.link for word in words], [elements[root] for root in roots])
    subtrees = sorted(
        zip(places, pairwise([*roots, len(elements)]), strict=True),
        key=lambda one: (one[0].start, one[0].stop),
    )
    siblings = [elements[root] for _, (root, _) in subtrees]
    groups = _groups(words, [place for place, _ in subtrees], siblings)
    pieces = _render(groups[0], ())
    for index, (_, (root, end)) in enumerate(subtrees):
        (opening, closing, *_), own = elements[root], groups[2 * index + 1]
        pieces += _enclosed(opening, _render(own, elements[root + 1 : end]), closing)
        pieces += _render(groups[2 * index + 2], ())
    return pieces


def _enclosed(opening: str, inside: list[_Piece], closing: str) -> list[_Piece]:
    if not any(piece.text for piece in inside):
        if _is_emphasis(opening) and closing:
            return [_NO_WORDS]  # empty emphasis would show as its marks
        inside = [_NO_WORDS]
    if opening:
        first = next((at for at, piece in enumerate(inside) if piece.text), 0)
        space, inside[first] = inside[first].space, inside[first]._replace(space="")
        inside.insert(0, _Piece(space, opening, -1))
    return [*inside, _Piece("", closing, 1)] if closing else inside


def _groups(
    words: Sequence[TargetWord], places: Sequence[range], siblings: Sequence[InlineElement]
) -> list[list[TargetWord]]:
    """The words before each sibling, those in it, and lastly the rest. Pinned words are moved."""
    edges = [0, *(at for place in places for at in (place.start, place.stop)), len(words)]
    groups: list[list[TargetWord]] = [[] for _ in edges[1:]]
    for group, (start, end) in enumerate(pairwise(edges)):
        for at, word in enumerate(words[start:end], start):
            home = _home(word.link, group, siblings) if word.is_pinned else group
            is_moved = home != group and (word.space or not at)
            groups[home].append(word._replace(space=" ") if is_moved else word)
    return groups


def _home(link: int, group: int, siblings: Sequence[InlineElement]) -> int:
    owners = [2 * at + 1 for at, one in enumerate(siblings) if one.start <= link < one.end]
    if owners:
        return group if group in owners else owners[0]
    if group % 2 == 0:
        return group
    return group - 1 if link < siblings[group // 2].start else group + 1


def _place_siblings(links: Sequence[int], siblings: Sequence[InlineElement]) -> list[range]:
    """Disjoint spans for sibling elements. Those that cross segments choose first."""
    free, places = [range(len(links))], dict[int, range]()
    for index in sorted(range(len(siblings)), key=lambda at: all(siblings[at][:2])):
        element = siblings[index]
        options = ((*_best_span(gap, links, element), gap) for gap in free)
        _, place, gap = max(options, key=lambda option: option[0])
        # It leaves a word for each of the others, if there are enough.
        most = max(sum(map(len, free)) - (len(siblings) - len(places) - 1), 1)
        if element.opening or element.closing:
            place = place[:most] if element.closing else place[-most:]
        before = [range(gap.start, place.start)] if element.opening else []
        after = [range(place.stop, gap.stop)] if element.closing else []
        free[free.index(gap) : free.index(gap) + 1] = before + after
        free = [*filter(None, free)] or free[:1]
        places[index] = place
    return [places[index] for index in range(len(siblings))]


def _best_span(gap: range, links: Sequence[int], element: InlineElement) -> tuple[float, range]:
    """The span with the most words aligned to the element and the fewest aligned elsewhere."""

    def gain(link: int) -> float:
        if link == UNLINKED:
            return -0.01
        distance = max(element.start - link, link + 1 - element.end)
        return 1.0 if distance <= 0 else -0.6 - distance / 1000

    if not gap:
        return -1000.0, gap
    if all(gain(links[at]) > -0.5 for at in gap):
        return sum(gain(links[at]) for at in gap), gap
    best, place = -1000.0, gap
    total, start = 0.0, gap.start
    for at in gap:
        if total < 0 and element.opening:
            total, start = 0.0, at
        total += gain(links[at])
        if total > best and (element.closing or at == gap[-1]):
            best, place = total, range(start, at + 1)
    return best, place if element.opening or element.closing else gap
