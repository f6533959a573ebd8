"""One alignment from those of the two directions (Koehn et al. 2005)."""

from typing import Literal, NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags, Longs

Heuristic = Literal[
    "intersection", "union", "grow", "grow-diag", "grow-diag-final", "grow-diag-final-and"
]
DEFAULT_HEURISTIC: Heuristic = "grow-diag-final-and"


class GrowRule(NamedTuple):
    """Which links of a single direction are added to the intersection."""

    sideways: bool = False
    """Those beside a link, if one of their words has none."""
    diagonally: bool = False
    free_words: int = 3
    """At the end, those with at least so many of their two words unlinked."""


HEURISTICS: dict[Heuristic, GrowRule] = {
    "intersection": GrowRule(),
    "union": GrowRule(free_words=0),
    "grow": GrowRule(sideways=True),
    "grow-diag": GrowRule(sideways=True, diagonally=True),
    "grow-diag-final": GrowRule(sideways=True, diagonally=True, free_words=1),
    "grow-diag-final-and": GrowRule(sideways=True, diagonally=True, free_words=2),
}


@kernel
def symmetrise(
    source_lengths: Longs, target_lengths: Longs, forward: Flags, backward: Flags, rule: GrowRule
) -> Ragged:
    """The links of each sentence pair, in order.

    `forward` and `backward` hold one matrix after another, with a row for each source word.
    """
    links = np.empty(2 * len(forward), np.int32)
    offsets = np.zeros(len(source_lengths) + 1, np.int64)
    start = count = 0
    for sentence in range(len(source_lengths)):
        rows, columns = source_lengths[sentence], target_lengths[sentence]
        # One more row and column say which words have a link.
        chosen = np.zeros((rows + 1, columns + 1), np.bool_)
        _choose(forward[start:], backward[start:], rule, chosen)
        for source in range(rows):
            for target in range(columns):
                if chosen[source, target]:
                    links[count], links[count + 1] = source, target
                    count += 2
        start += rows * columns
        offsets[sentence + 1] = count
    return Ragged(links[:count].copy(), offsets)


@routine
def _choose(forward: Flags, backward: Flags, rule: GrowRule, chosen: Flags) -> None:
    rows, columns = chosen.shape[0] - 1, chosen.shape[1] - 1
    for cell in range(rows * columns):
        if forward[cell] and backward[cell]:
            _link(chosen, cell // columns, cell % columns)

    grown = rule.sideways
    while grown:
        grown = False
        for diagonal in (False, rule.diagonally):
            for cell in range(rows * columns):
                if forward[cell] != backward[cell]:
                    source, target = cell // columns, cell % columns
                    is_needed = not (chosen[source, -1] and chosen[-1, target])
                    if is_needed and _has_neighbour(chosen, source, target, diagonal):
                        _link(chosen, source, target)
                        grown = True

    for proposed in (forward, backward):
        for cell in range(rows * columns):
            if proposed[cell]:
                source, target = cell // columns, cell % columns
                if 2 - chosen[source, -1] - chosen[-1, target] >= rule.free_words:
                    _link(chosen, source, target)


@inline
def _link(chosen: Flags, source: int, target: int) -> None:
    chosen[source, target] = chosen[source, -1] = chosen[-1, target] = True


@inline
def _has_neighbour(chosen: Flags, source: int, target: int, diagonal: bool) -> bool:
    for row in range(max(source - 1, 0), min(source + 2, chosen.shape[0] - 1)):
        for column in range(max(target - 1, 0), min(target + 2, chosen.shape[1] - 1)):
            if chosen[row, column] and (diagonal or row == source or column == target):
                return True
    return False
