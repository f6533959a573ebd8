"""Aligners based on competitive linking (Melamed 2000): the best pair of words first."""

import numpy as np

from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.heap import entry_index, heap_entry, pop, push
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.types import Doubles, Ints
from motet_shared.nbest import UNLINKED

_LEAST_ASSOCIATION = 0.12
_HALVING_DISTANCE = 4.0


@kernel
def link_competitively(scores: Doubles, least: float, links: Ints) -> None:
    """Writes a different column for each row, or UNLINKED where none left scores over `least`."""
    rows, columns = scores.shape
    heap, size = np.empty(rows * columns, np.int64), 0
    for row in range(rows):
        links[row] = UNLINKED
        for column in range(columns):
            if scores[row, column] > least:
                push(heap, size, heap_entry(scores[row, column], row * columns + column))
                size += 1
    is_taken = np.zeros(columns, np.bool_)
    for remaining in range(size, 0, -1):
        row, column = divmod(entry_index(pop(heap, remaining)), columns)
        if links[row] == UNLINKED and not is_taken[column]:
            links[row], is_taken[column] = column, True


@kernel
def association_links(hypotheses: Ragged, backbone: Ints, similarities: Doubles) -> Ints:
    """Links words that are similar, near each other, and have the same neighbours."""
    values, offsets = hypotheses
    links = np.empty(len(values), np.int32)
    for row in range(len(offsets) - 1):
        words = row_of(hypotheses, row)
        scores = np.empty((len(words), len(backbone)))
        for at in range(len(words)):
            for other in range(len(backbone)):
                support = 1 + _match(words, backbone, at - 1, other - 1)
                support += _match(words, backbone, at + 1, other + 1)
                nearness = 1 / (1 + _distance(words, backbone, at, other) / _HALVING_DISTANCE)
                scores[at, other] = similarities[backbone[other], words[at]] * support * nearness**2
        link_competitively(scores, _LEAST_ASSOCIATION, links[offsets[row] : offsets[row + 1]])
    return links


@kernel
def chunk_links(hypotheses: Ragged, backbone: Ints) -> Ints:
    """Word-reordering alignment: the longest common chunks first, and of equals the nearest.

    A single matching word is not linked. The builder aligns what lies between the chunks.
    """
    values, offsets = hypotheses
    links = np.empty(len(values), np.int32)
    for row in range(len(offsets) - 1):
        words = row_of(hypotheses, row)
        scores = np.zeros((len(words), len(backbone)))
        for at in range(len(words)):
            for other in range(len(backbone)):
                if _match(words, backbone, at - 1, other - 1):
                    continue
                length = 0
                while _match(words, backbone, at + length, other + length):
                    length += 1
                score = length + 1 / (2 + _distance(words, backbone, at, other))
                for step in range(length):
                    scores[at + step, other + step] = score
        link_competitively(scores, 2.0, links[offsets[row] : offsets[row + 1]])
    return links


@inline
def _match(words: Ints, backbone: Ints, at: int, other: int) -> bool:
    return 0 <= at < len(words) and 0 <= other < len(backbone) and words[at] == backbone[other]


@inline
def _distance(words: Ints, backbone: Ints, at: int, other: int) -> float:
    """The distance in backbone words, once both sentences are scaled to one length."""
    return abs((at + 0.5) * len(backbone) / len(words) - (other + 0.5))
