"""The network, and scoring with it (Devlin et al. 2014).

Each slot of a context holds a symbol. Their embeddings feed one layer of rectified units, and that
gives each word a score. Training keeps the scores near log-probabilities, so none is normalised.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import extend_hash, pack, wrapping
from motet_models.arrays.compiled import inline, kernel, routine
from motet_models.arrays.table import clear, new_table, set_default
from motet_models.arrays.types import Doubles, Floats, Ints, Longs

# Few enough to stay in the processor's cache.
_SCORES_KEPT = 4096
_PROJECTIONS_KEPT = 512

_PRIME = 0x1_0000_01B3


class Network(NamedTuple):
    embeddings: Floats
    """A row for each symbol."""
    layer: Floats
    """For each slot, a matrix from an embedding to the units."""
    outputs: Floats
    """A row for each word: a weight for each unit, and then a bias."""


class Events(NamedTuple):
    contexts: Ints
    """A row for each event, and a column for each slot."""
    words: Ints
    offsets: Longs
    """Sentence `i` has the events `offsets[i]:offsets[i + 1]`."""


@kernel
def score_events(network: Network, events: Events) -> Doubles:
    """Each sentence's log-probability. Events that nearby sentences share are scored once."""
    slots, _, width = network.layer.shape
    room = min(len(events.words), _SCORES_KEPT)
    known, scores, scored = new_table(room), np.empty(room), 0
    places, projected = new_table(_PROJECTIONS_KEPT), 0
    projections = np.empty((_PROJECTIONS_KEPT, width), np.float32)
    rows, units = np.empty(slots, np.int64), np.empty(width, np.float32)
    totals = np.zeros(len(events.offsets) - 1)
    for sentence in range(len(totals)):
        for event in range(events.offsets[sentence], events.offsets[sentence + 1]):
            if scored == room:
                clear(known)
                scored = 0
            if projected + slots > _PROJECTIONS_KEPT:
                clear(places)
                projected = 0
            number = set_default(known, _digest(events, event), scored)
            if number == scored:
                for slot in range(slots):
                    symbol = events.contexts[event, slot]
                    rows[slot] = set_default(places, pack(slot, symbol), projected)
                    if rows[slot] == projected:
                        _project(network, slot, symbol, projections, projected)
                        projected += 1
                _add_rows(projections, rows, units)
                scores[number] = _output(network, events.words[event], units)
                scored += 1
            totals[sentence] += scores[number]
    return totals


@inline
def _digest(events: Events, event: int) -> int:
    digest = events.words[event] + 0  # widens it to 64 bits
    for slot in range(events.contexts.shape[1]):
        digest = wrapping(digest, _PRIME, events.contexts[event, slot])
    return extend_hash(0, digest)


@inline
def _zero(units: Floats) -> None:
    for unit in range(len(units)):
        units[unit] = 0


@routine
def _project(network: Network, slot: int, symbol: int, projections: Floats, place: int) -> None:
    """What a symbol in a slot adds to the units. Four rows at a time spare most stores."""
    embedding, matrix, units = network.embeddings[symbol], network.layer[slot], projections[place]
    _zero(units)
    for row in range(0, len(embedding), 4):
        a, b, c, d = embedding[row], embedding[row + 1], embedding[row + 2], embedding[row + 3]
        first, second = matrix[row], matrix[row + 1]
        third, fourth = matrix[row + 2], matrix[row + 3]
        for unit in range(len(units)):
            half = a * first[unit] + b * second[unit]
            units[unit] += half + (c * third[unit] + d * fourth[unit])


@routine
def _add_rows(projections: Floats, rows: Longs, units: Floats) -> None:
    _zero(units)
    for slot in range(0, len(rows) - 3, 4):
        first, second = projections[rows[slot]], projections[rows[slot + 1]]
        third, fourth = projections[rows[slot + 2]], projections[rows[slot + 3]]
        for unit in range(len(units)):
            units[unit] += (first[unit] + second[unit]) + (third[unit] + fourth[unit])
    for slot in range(len(rows) // 4 * 4, len(rows)):
        first = projections[rows[slot]]
        for unit in range(len(units)):
            units[unit] += first[unit]


@routine
def _output(network: Network, word: int, units: Floats) -> float:
    """A word's score. It overwrites the units, summing by halves so that the loop vectorises."""
    weights = network.outputs[word]
    for unit in range(len(units)):
        units[unit] = max(units[unit], np.float32(0)) * weights[unit]
    size = len(units)
    while size % 16 == 0:
        size //= 2
        upper = units[size:]
        for unit in range(size):
            units[unit] += upper[unit]
    total: float = weights[-1]
    for unit in range(size):
        total += units[unit]
    return total
