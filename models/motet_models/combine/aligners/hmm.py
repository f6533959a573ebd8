"""HMM alignment to a backbone (He et al. 2008), or to the network so far (Li et al. 2009)."""

import numpy as np

from motet_models.align.hmm import forward_backward
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.types import Doubles, Flags, Ints, frozen
from motet_models.combine.aligners.linking import link_competitively
from motet_models.combine.network.builder import add_row, begin_network, number_slots
from motet_shared.nbest import UNLINKED

LONGEST_JUMP = 10
"""A table of jumps has a weight for each from minus this to this. Longer ones share the ends."""
INDIRECT_JUMPS = frozen((1.0 + abs(np.arange(-LONGEST_JUMP, LONGEST_JUMP + 1) - 1)) ** -2)

_NULL_EMISSION = 0.01
_LEAST_POSTERIOR = 0.4


@kernel
def hmm_links(hypotheses: Ragged, backbone: Ints, similarities: Doubles, jumps: Doubles) -> Ints:
    values, offsets = hypotheses
    links = np.empty(len(values), np.int32)
    transitions = _transitions(np.full(len(backbone), 1.0), jumps)
    for row in range(len(offsets) - 1):
        words = row_of(hypotheses, row)
        emissions = np.empty((len(words), len(backbone)))
        for step in range(len(words)):
            for position in range(len(backbone)):
                emissions[step, position] = similarities[backbone[position], words[step]]
        _link(emissions, transitions, links[offsets[row] : offsets[row + 1]])
    return links


@kernel
def build_incrementally(
    hypotheses: Ragged, backbone: int, pinned: Flags, similarities: Doubles, jumps: Doubles
) -> Ints:
    """The slot of each token. A slot's emission score is that of its most similar word."""
    network, added = begin_network(hypotheses, backbone, pinned), 1
    for row in range(len(hypotheses.offsets) - 1):
        if row == backbone:
            continue
        words = row_of(hypotheses, row)
        width = network.width[0]
        emissions, occupancy = np.zeros((len(words), width)), np.zeros(width)
        for slot in range(width):
            counts = network.counts[network.columns[slot]]
            for held in range(len(counts)):
                if counts[held]:
                    occupancy[slot] += counts[held] / added
                    for step in range(len(words)):
                        similarity = similarities[held, words[step]]
                        emissions[step, slot] = max(emissions[step, slot], similarity)
        links = np.empty(len(words), np.int32)
        _link(emissions, _transitions(occupancy, jumps), links)
        for step in range(len(words)):
            if links[step] != UNLINKED:
                links[step] = network.columns[links[step]]
        add_row(network, row, links)
        added += 1
    return number_slots(network)


@kernel
def _transitions(occupancy: Doubles, jumps: Doubles) -> Doubles:
    """Transition scores. A jump's length is the mean number of words in the slots it skips."""
    places = len(occupancy) + 1
    words_before = np.zeros(places)
    for slot in range(len(occupancy)):
        words_before[slot + 1] = words_before[slot] + occupancy[slot]
    transitions = np.empty((places, places))
    for place in range(places):
        for position in range(places):
            jump = int(words_before[position] - words_before[place] + 1.5 + places) - places
            jump = min(jump, 0) if position < place else jump
            kind = max(-LONGEST_JUMP, min(jump, LONGEST_JUMP)) + LONGEST_JUMP
            transitions[place, position] = jumps[kind]
    return transitions


@kernel
def _link(emissions: Doubles, transitions: Doubles, links: Ints) -> None:
    nulls = np.full(len(links), _NULL_EMISSION)
    link_competitively(forward_backward(emissions, nulls, transitions)[0], _LEAST_POSTERIOR, links)
