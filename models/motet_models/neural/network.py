"""The network, and scoring with it (Devlin et al. 2014).

Each slot of a context holds a symbol. Their embeddings feed one layer of rectified units, and that
gives each word a score. Training keeps the scores near log-probabilities, so none is normalised.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.bits import extend_hash, pack
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.table import clear, new_table, set_default
from motet_models.arrays.types import Doubles, Floats, Ints, Longs

_REMEMBERED = 4096
"""Events at a time, so that what is kept for them stays in the processor's cache."""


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
    """Each sentence's log-probability. Neighbours share most events, and each is scored once."""
    slots, _, width = network.layer.shape
    room = min(len(events.words), _REMEMBERED)
    known, scores, scored = new_table(room), np.empty(room), 0
    places, projections, projected = (
        new_table(room + slots),
        np.empty((room + slots, width), np.float32),
        0,
    )
    units = np.empty(width, np.float32)
    totals = np.zeros(len(events.offsets) - 1)
    for sentence in range(len(totals)):
        for event in range(events.offsets[sentence], events.offsets[sentence + 1]):
            if max(scored, projected) >= room:
                clear(known)
                clear(places)
                scored = projected = 0
            context, word = events.contexts[event], events.words[event]
            number = set_default(known, _digest(context, word), scored)
            if number == scored:
                _zero(units)
                for slot in range(slots):
                    place = set_default(places, pack(slot, context[slot]), projected)
                    if place == projected:
                        embedding = network.embeddings[context[slot]]
                        _project(embedding, network.layer[slot], projections[place])
                        projected += 1
                    for unit in range(width):
                        units[unit] += projections[place, unit]
                scores[number] = _output(units, network.outputs[word])
                scored += 1
            totals[sentence] += scores[number]
    return totals


@inline
def _digest(context: Ints, word: int) -> int:
    digest = word + 0  # widens it to 64 bits
    for symbol in context:
        digest = digest * 0x1_0000_01B3 + symbol
    return extend_hash(0, digest)


@inline
def _zero(units: Floats) -> None:
    for unit in range(len(units)):
        units[unit] = 0


@inline
def _project(embedding: Floats, matrix: Floats, units: Floats) -> None:
    """Four rows at a time, which spares most loads and stores of the units."""
    _zero(units)
    for row in range(0, len(embedding), 4):
        a, b, c, d = embedding[row], embedding[row + 1], embedding[row + 2], embedding[row + 3]
        for unit in range(len(units)):
            units[unit] += (a * matrix[row, unit] + b * matrix[row + 1, unit]) + (
                c * matrix[row + 2, unit] + d * matrix[row + 3, unit]
            )


@inline
def _output(units: Floats, weights: Floats) -> float:
    """Overwrites the units. It sums by halves, since a running sum cannot use vector lanes."""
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
