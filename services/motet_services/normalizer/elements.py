"""Carries inline markup from characters to source tokens, and from those to a translation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from motet_shared.documents import Element
from motet_shared.languages.default import Language, Token
from motet_shared.nbest import UNLINKED
from motet_shared.text.markup import Passage
from motet_shared.text.spans import MASK, Found

_DOTS = (".", "．", "…", "—")
_UNCOUNTED = re.compile(rf"[\s{''.join(_DOTS)}]")


def over_tokens(
    source: Language, passage: Passage, spans: Sequence[Found], tokens: Sequence[Token]
) -> list[Element]:
    """The passage's elements, each over every token that it touches, and over at least one."""
    if not passage.elements:
        return []
    characters = list(passage.text.replace(MASK, " "))
    for span in spans:
        characters[span.start : span.end] = [MASK, *[""] * (span.end - span.start - 1)]
    cuts = sorted({0, *(at for one in passage.elements for at in (one.start, one.end))})
    texts = (source.unify("".join(characters[start:end])) for start, end in pairwise(cuts))
    depth_at = dict(zip(cuts, _depths(texts), strict=True))
    edges = [*_depths(token for _, token in tokens)]

    placed: list[Element] = []
    parents = [range(len(tokens))]
    for element in passage.elements:
        del parents[element.depth + 1 :]
        parent = parents[-1]
        start = bisect_right(edges, depth_at[element.start]) - 1
        start = min(max(start, parent.start), parent.stop - 1)
        end = min(max(bisect_left(edges, depth_at[element.end]), start + 1), parent.stop)
        placed.append(element._replace(start=start, end=end))
        parents.append(range(start, end))
    return placed


def _depths(texts: Iterable[str]) -> Iterator[float]:
    """How far into the whole each text starts, by a measure that tokenising leaves the same."""
    count, follows_dot = 0, False
    yield 0
    for text in texts:
        count += len(_UNCOUNTED.sub("", text))
        follows_dot = text.rstrip().endswith(_DOTS) if text.strip() else follows_dot
        yield count + follows_dot / 2


def by_piece(elements: Sequence[Element], pieces: Sequence[range]) -> list[list[Element]]:
    """An element over several pieces opens in the first and closes in the last."""
    starts = [piece.start for piece in pieces]
    shares: list[list[Element]] = [[] for _ in pieces]
    for opening, closing, start, end, depth in elements:
        first, last = (bisect_right(starts, at) - 1 for at in (start, end - 1))
        for index in range(first, last + 1):
            shares[index].append(
                Element(
                    opening * (index == first),
                    closing * (index == last),
                    max(0, start - starts[index]),
                    min(len(pieces[index]), end - starts[index]),
                    depth,
                )
            )
    return shares


def mark_up(words: Sequence[Token], links: Sequence[int], elements: Sequence[Element]) -> str:
    """Joins the words, with each element once, round those that translate its tokens."""
    return _render(words, links, elements, range(len(words)))


def _render(
    words: Sequence[Token], links: Sequence[int], elements: Sequence[Element], room: range
) -> str:
    """The words in `room`, less the space before the first."""
    tops = [at for at, element in enumerate(elements) if element.depth == elements[0].depth]
    places = _share(room, links, [elements[top] for top in tops])
    families = zip(places, pairwise([*tops, len(elements)]), strict=True)
    pieces: list[str] = []
    done = room.start

    def space(at: int) -> str:
        return words[at][0] if at > room.start else ""

    for place, (top, end) in sorted(families, key=lambda one: (one[0].start, one[0].stop)):
        pieces += (space(at) + words[at][1] for at in range(done, place.start))
        inside = _render(words, links, elements[top + 1 : end], place)
        pieces += space(place.start) if place else "", elements[top].opening
        pieces += inside, elements[top].closing
        done = place.stop
    pieces += (space(at) + words[at][1] for at in range(done, room.stop))
    return "".join(pieces)


def _share(room: range, links: Sequence[int], siblings: Sequence[Element]) -> list[range]:
    """Stretches that do not overlap. Those that run on into another piece choose first."""
    free, places = [room], {}
    for index in sorted(range(len(siblings)), key=lambda at: all(siblings[at][:2])):
        element = siblings[index]
        options = ((*_best_stretch(gap, links, element), gap) for gap in free)
        _, place, gap = max(options, key=lambda option: option[0])
        before = [range(gap.start, place.start)] if element.opening else []
        after = [range(place.stop, gap.stop)] if element.closing else []
        free[free.index(gap) : free.index(gap) + 1] = before + after
        free = [*filter(None, free)] or free[:1]
        places[index] = place
    return [places[index] for index in range(len(siblings))]


def _best_stretch(gap: range, links: Sequence[int], element: Element) -> tuple[float, range]:
    """The stretch with the most words of the element's own, less those of other tokens."""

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
