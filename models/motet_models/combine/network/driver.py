"""The search driver for networks: an arc is a rule of one word or none, and a slot is a bin."""

import numpy as np

from motet_models.arrays.compiled import kernel, routine
from motet_models.arrays.types import Floats, Longs
from motet_models.combine.network.scorers import LanguageModelScorer, NgramVotes
from motet_models.rules.ranking import Ranking
from motet_models.rules.table import RuleTable
from motet_models.search.batch import SourceBatch
from motet_models.search.cubes import Beam, add_cube, fill_bin, open_bin, reset_forest
from motet_models.search.forest import START, Forest, Frontier
from motet_models.search.kbest import Derivations, find_derivations
from motet_models.search.replay import NBestColumns, new_columns, replay
from motet_models.search.scoring import Scorers, Search

Workspace = tuple[Forest, Beam, Derivations]


@kernel
def best_paths(
    arcs: tuple[RuleTable, Ranking, SourceBatch],
    bounds: Longs,
    scorers: tuple[NgramVotes, LanguageModelScorer],
    weights: Floats,
    workspace: Workspace,
    nbest: int,
) -> NBestColumns:
    """The best distinct strings of several networks. Each token's link is its slot.

    Network `i` has the slots `bounds[i]:bounds[i + 1]`. Its last has one arc, which is empty.
    """
    (table, ranking, batch), (forest, beam, found) = arcs, workspace
    search = Search(table, ranking, weights, batch, 0, bounds[-1], forest, np.empty(0, np.float32))
    both, best = Scorers(*scorers), np.empty(nbest, np.int64)
    _drive(search, both, beam, bounds, np.empty(len(bounds) - 1, np.int64))
    count = find_derivations(search, found, best)
    paths = new_columns(found.records, best[:count], len(weights))
    replay(search, both, found, best[:count], beam.states[0], paths)
    return paths


@routine
def _drive(search: Search, scorers: Scorers, beam: Beam, bounds: Longs, tails: Longs) -> None:
    reset_forest(search.forest, 0, 0.0)
    for network in range(len(tails)):
        tails[network] = START
        for slot in range(bounds[network], bounds[network + 1] - 1):
            open_bin(beam)
            _add_slot(search, scorers, beam, slot, tails[network], slot)
            fill_bin(search, scorers, beam)
            tails[network] = search.forest.sizes[0].groups - 1
    open_bin(beam)  # all networks end in one bin
    for network in range(len(tails)):
        _add_slot(search, scorers, beam, bounds[network + 1] - 1, tails[network], search.end)
    fill_bin(search, scorers, beam)


@routine
def _add_slot(search: Search, scorers: Scorers, beam: Beam, slot: int, tail: int, gap: int) -> None:
    add_cube(search, scorers, beam, slot, (tail, START), slot, Frontier(gap, slot + 1, 0, 0.0), 0.0)
