"""Projects inline markup from characters to source tokens, and from those to a translation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from motet_shared.documents import InlineElement
from motet_shared.languages.base import Language, Token
from motet_shared.nbest import UNLINKED
from motet_shared.text.markup.blocks import TextBlock
from motet_shared.text.spans import MASK, TextSpan

_DOTS = (".", "．", "…", "—")
_UNCOUNTED = re.compile(rf"[\s{''.join(_DOTS)}]")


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
    return placed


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


def insert_markup(
    words: Sequence[Token], links: Sequence[int], elements: Sequence[InlineElement]
) -> str:
    """Joins the words, and puts each element once around the words aligned to its tokens."""
    return _render(words, links, elements, range(len(words)))


def _render(
    words: Sequence[Token], links: Sequence[int], elements: Sequence[InlineElement], extent: range
) -> str:
    """The words in `extent` with their markup, without the space before the first."""
    roots = [at for at, element in enumerate(elements) if element.depth == elements[0].depth]
    places = _place_siblings(extent, links, [elements[root] for root in roots])
    subtrees = zip(places, pairwise([*roots, len(elements)]), strict=True)
    pieces: list[str] = []
    done = extent.start

    def space(at: int) -> str:
        return words[at][0] if at > extent.start else ""

    for place, (root, end) in sorted(subtrees, key=lambda one: (one[0].start, one[0].stop)):
        pieces += (space(at) + words[at][1] for at in range(done, place.start))
        inside = _render(words, links, elements[root + 1 : end], place)
        pieces += space(place.start) if place else "", elements[root].opening
        pieces += inside, elements[root].closing
        done = place.stop
    pieces += (space(at) + words[at][1] for at in range(done, extent.stop))
    return "".join(pieces)


def _place_siblings(
    extent: range, links: Sequence[int], siblings: Sequence[InlineElement]
) -> list[range]:
    """Disjoint spans for sibling elements. Those that cross segments choose first."""
    free, places = [extent], {}
    for index in sorted(range(len(siblings)), key=lambda at: all(siblings[at][:2])):
        element = siblings[index]
        options = ((*_best_span(gap, links, element), gap) for gap in free)
        _, place, gap = max(options, key=lambda option: option[0])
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
