"""The compiled loops that prepare a lattice for search."""

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.table import MISSING
from motet_models.arrays.types import Ints, Longs
from motet_models.arrays.vocabulary import UNKNOWN
from motet_models.rules.table import RuleTable, child
from motet_models.search.batch import FAR, WINDOW


@kernel
def children(table: RuleTable, nodes: Longs, words: Ints) -> Longs:
    """Each trie node's child by its word, or MISSING."""
    reached = np.empty(len(nodes), np.int64)
    for index in range(len(nodes)):
        word = words[index] + 0
        reached[index] = MISSING if word == UNKNOWN else child(table, nodes[index], word)
    return reached


@kernel
def fill_distances(starts: Longs, ends: Longs, distances: Ints) -> None:
    """Lowers a table of FAR to `SourceBatch.distances`. The arcs are sorted by their starts."""
    for node in range(len(distances)):
        distances[node, 0] = 0
    for arc in range(len(starts) - 1, -1, -1):
        start, end = starts[arc], ends[arc]
        for steps in range(end - start, WINDOW + 1):
            onward = min(1 + distances[end, start + steps - end], FAR)
            distances[start, steps] = min(distances[start, steps], onward)
