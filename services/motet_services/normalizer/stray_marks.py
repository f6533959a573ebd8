"""Mends a hypothesis's brackets and quotation marks, which phrases can lose, add or shuffle."""

from collections.abc import Sequence
from typing import NamedTuple

from motet_shared.nbest import UNLINKED, Surface
from motet_shared.text.punctuation import CLAUSE_ENDS, CLOSING, OPENING, SENTENCE_ENDS

MARKS = (OPENING | CLOSING | {'"'}) - {*"‘’"}
_PARENTHESES = frozenset("()（）")
_ENDS = SENTENCE_ENDS | CLAUSE_ENDS


class _Word(NamedTuple):
    word: str
    link: int
    surface: str


def with_sound_pairs(
    source: Sequence[str], hypothesis: Sequence[str], links: Sequence[int], surface: Surface
) -> tuple[Sequence[str], Sequence[int], Surface]:
    """Drops marks that have no partner, and puts parentheses round their own words."""
    words = [*map(_Word, hypothesis, links, surface or hypothesis)]
    pairs, lone = _pairs(source)
    if lone:
        return hypothesis, links, surface
    wanted = [pair for pair in pairs if source[pair.start] in _PARENTHESES]
    made, stray = _pairs(hypothesis)
    made = [pair for pair in made if hypothesis[pair.start] in _PARENTHESES]
    if wanted and not _are_alike(wanted, made, () if surface else links):
        words = _regrouped(words, wanted)
        stray = _pairs([one.word for one in words])[1]
    words = [one for at, one in enumerate(words) if at not in stray] or words
    written = (words[0].surface.lstrip(), *(one.surface for one in words[1:]))
    return [one.word for one in words], [one.link for one in words], surface and written


def _pairs(words: Sequence[str]) -> tuple[list[range], set[int]]:
    """The extent of each pair with its marks, and the marks that have no partner."""
    pairs, opened, lone = [], list[int](), set()
    for at, word in enumerate(words):
        if word not in MARKS:
            continue
        is_straight = bool(opened) and words[opened[-1]] == '"'
        if opened and (word == '"' if is_straight else word in CLOSING):
            pairs.append(range(opened.pop(), at + 1))
        elif word in CLOSING:
            lone.add(at)
        else:
            opened.append(at)
    return pairs, lone.union(opened)


def _are_alike(wanted: Sequence[range], made: Sequence[range], links: Sequence[int]) -> bool:
    """A text system's links are only guesses, so without links the marks are just counted."""

    def holds_own_words(pair: range) -> bool:
        linked = {*links[pair.start + 1 : pair.stop - 1]} - {UNLINKED}
        return len(pair) > 2 and any(linked.issubset(own) for own in wanted)

    return len(made) == len(wanted) and all(map(holds_own_words, made))


def _regrouped(words: Sequence[_Word], pairs: Sequence[range]) -> list[_Word]:
    """Gathers each parenthesis's words where the first of them is, in new marks."""
    groups: dict[range | int, list[_Word]] = {}
    owner = None
    for at, one in enumerate(words):
        if one.link != UNLINKED:
            owner = next((pair for pair in pairs if one.link in pair), None)
        if one.word in _ENDS or one.word in CLOSING:
            owner = None
        if one.word not in _PARENTHESES:
            groups.setdefault(at if owner is None else owner, []).append(one)
    regrouped: list[_Word] = []
    for key, group in groups.items():
        if isinstance(key, range):
            space = " " * group[0].surface[0].isspace()
            group[:1] = (
                _Word("(", key.start, space + "("),
                group[0]._replace(surface=group[0].surface.lstrip()),
            )
            group.append(_Word(")", key[-1], ")"))
        regrouped += group
    return regrouped or list(words)
