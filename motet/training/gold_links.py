"""Reads gold word alignments, from which the discriminative aligner learns."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, pairwise, product
from typing import NamedTuple

from motet.corpus.tables import tsv_rows
from motet_shared.errors import InputError

_LINK = re.compile(r"(\d+)([-?p])(\d+)")
_FORM = "each line needs source words, target words and links such as 0-0 1-2, between tabs"

Tokenise = Callable[[str], Sequence[str]]


class GoldPair(NamedTuple):
    source: tuple[str, ...]
    target: tuple[str, ...]
    links: tuple[tuple[int, int], ...]


def parse_gold_links(lines: Sequence[str], name: str) -> list[GoldPair]:
    """Reads the sure links, not the possible ones (1?2 or 1p2). Positions count from 0."""
    pairs: list[GoldPair] = []
    for number, cells in enumerate(tsv_rows(lines), 1):
        source, target, marks, *_ = map(str.split, (*cells, "", ""))
        if not (source or target or marks) or (not pairs and _is_heading(target, marks)):
            continue
        found = [link for link in map(_LINK.fullmatch, marks) if link]
        is_complete = len(cells) >= 3 and source and target and len(found) == len(marks)
        if not is_complete:
            raise InputError(f"cannot read {name} at line {number}: {_FORM}")
        links = tuple((int(link[1]), int(link[3])) for link in found if link[2] == "-")
        if any(one >= len(source) or other >= len(target) for one, other in links):
            raise InputError(
                f"{name} has a link past the last word at line {number}: count positions from 0"
            )
        pairs.append(GoldPair(tuple(source), tuple(target), links))
    if not any(pair.links for pair in pairs):
        raise InputError(f"{name} holds no link: {_FORM}")
    return pairs


def _is_heading(target: Sequence[str], marks: Sequence[str]) -> bool:
    """Whether a row above the first pair is a title, or a header with words in place of links."""
    return not any(map(str.isdigit, "".join(marks))) if marks else not target


def retokenised(pair: GoldPair, source_tokens: Tokenise, target_tokens: Tokenise) -> GoldPair:
    """The pair in the model's own tokens, each with the links of the word that it is part of."""
    sides = [*map(source_tokens, pair.source)], [*map(target_tokens, pair.target)]
    sources, targets = (
        [range(*span) for span in pairwise(accumulate(map(len, words), initial=0))]
        for words in sides
    )
    links = chain.from_iterable(product(sources[one], targets[other]) for one, other in pair.links)
    source, target = (tuple(chain.from_iterable(words)) for words in sides)
    return GoldPair(source, target, tuple(sorted(links)))
