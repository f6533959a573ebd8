"""Builds a confusion network: each hypothesis is reordered by its links, then aligned to it.

A finished network is just the slot of each token. A hypothesis with no token in a slot has an
empty arc there. A pinned word, which every hypothesis holds once, gets a slot to itself.
"""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Flags, Ints, Longs
from motet_shared.nbest import UNLINKED

# Scores for putting a word in an existing slot. The aligner's links decide, and only the words
# that it left unlinked look for a slot that holds them already.
_SHARED, _AGREED, _LINKED, _PINNED = 1, 3, 1 << 16, 1 << 32


class PartialNetwork(NamedTuple):
    """A network being built. Columns keep their numbers, and the backbone's come first."""

    hypotheses: Ragged
    pinned: Flags
    placed: Ints
    """The column of each token."""
    columns: Ints
    """The column in each slot, from left to right."""
    counts: Ints
    """How many hypotheses have each word in each column."""
    width: Longs


@kernel
def build_network(hypotheses: Ragged, backbone: int, pinned: Flags, links: Ints) -> Ints:
    """The slot of each token, given its link to a position in the hypothesis `backbone`."""
    network, offsets = begin_network(hypotheses, backbone, pinned), hypotheses.offsets
    for row in range(len(offsets) - 1):
        if row != backbone:
            add_row(network, row, links[offsets[row] : offsets[row + 1]])
    return number_slots(network)


@kernel
def begin_network(hypotheses: Ragged, backbone: int, pinned: Flags) -> PartialNetwork:
    words, offsets = hypotheses
    placed, columns = np.empty(len(words), np.int32), np.empty(len(words), np.int32)
    counts = np.empty((len(words), len(pinned)), np.int32)
    network = PartialNetwork(hypotheses, pinned, placed, columns, counts, np.zeros(1, np.int64))
    for token in range(offsets[backbone], offsets[backbone + 1]):
        column = _new_column(network)
        columns[column] = column
        _place(network, token, column)
    return network


@kernel
def add_row(network: PartialNetwork, row: int, links: Ints) -> None:
    """Adds a hypothesis, whose links name columns."""
    first, width = network.hypotheses.offsets[row], network.width[0]
    words = network.hypotheses.values[first : first + len(links)]
    order = _reorder(network, words, links)

    # best[done, slot] is the most that the first `done` words gain in the slots before `slot`.
    best = np.zeros((len(words) + 1, width + 1), np.int64)
    for done in range(len(words)):
        word, link = words[order[done]], links[order[done]]
        for slot in range(width):
            inside = best[done, slot] + _gain(network, word, link, network.columns[slot])
            best[done + 1, slot + 1] = max(inside, best[done, slot + 1], best[done + 1, slot])

    backwards, count = np.empty(width + len(words), np.int32), 0
    done, slot = len(words), width
    while done or slot:
        if slot and best[done, slot] == best[done, slot - 1]:
            slot -= 1
            backwards[count] = network.columns[slot]
        else:
            is_new = best[done, slot] == best[done - 1, slot]
            done, slot = done - 1, slot if is_new else slot - 1
            backwards[count] = _new_column(network) if is_new else network.columns[slot]
            _place(network, first + order[done], backwards[count])
        count += 1
    for slot in range(count):
        network.columns[slot] = backwards[count - 1 - slot]


@kernel
def number_slots(network: PartialNetwork) -> Ints:
    slots = _slots_of_columns(network)
    for token in range(len(network.placed)):
        network.placed[token] = slots[network.placed[token]]
    return network.placed


@kernel
def _reorder(network: PartialNetwork, words: Ints, links: Ints) -> Longs:
    """The positions of the words, by the slots of their links. The unlinked follow a neighbour."""
    slots = _slots_of_columns(network)
    keys, order, key = np.empty(len(words), np.int64), np.empty(len(words), np.int64), -1
    for position in range(len(words)):
        if links[position] != UNLINKED:
            key = slots[links[position]]
        keys[position] = key
        if network.pinned[words[position]]:
            for column in range(len(slots)):
                if network.counts[column, words[position]]:
                    keys[position] = slots[column]
        hole = position
        while hole and keys[order[hole - 1]] > keys[position]:
            order[hole], hole = order[hole - 1], hole - 1
        order[hole] = position
    return order


@kernel
def _slots_of_columns(network: PartialNetwork) -> Longs:
    slots = np.empty(network.width[0], np.int64)
    for slot in range(len(slots)):
        slots[network.columns[slot]] = slot
    return slots


@inline
def _gain(network: PartialNetwork, word: int, link: int, column: int) -> int:
    is_held = network.counts[column, word] > 0
    if network.pinned[word]:
        return _PINNED if is_held else 0
    gain: int = _SHARED + _LINKED * (link == column) + _AGREED * is_held
    return gain


@inline
def _new_column(network: PartialNetwork) -> int:
    column: int = network.width[0]
    network.width[0] += 1
    for word in range(len(network.pinned)):
        network.counts[column, word] = 0
    return column


@inline
def _place(network: PartialNetwork, token: int, column: int) -> None:
    network.placed[token] = column
    network.counts[column, network.hypotheses.values[token]] += 1
