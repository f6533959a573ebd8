"""The phrase options of a word lattice (Dyer, Muresan and Resnik 2008).

To search, the steps from node to node are a sentence's positions. The options of a span are those
of every path between its two nodes, with the scores of their arcs added.
"""

from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.table import MISSING
from motet_models.arrays.types import Doubles, Floats, Ints, Longs, frozen
from motet_models.rules.ranking import Ranking
from motet_models.rules.table import COPY_NODE, ROOT, RuleTable
from motet_models.search.batch import FAR, WINDOW, SourceBatch
from motet_models.search.forest import NONE, START, Forest
from motet_models.search.kbest import Derivations
from motet_models.search.lattice_kernels import children, fill_distances
from motet_shared.errors import InputError
from motet_shared.lattice import MAX_ARCS, MAX_NODES, Lattice

_MATCHES = 64
"""From one node, only so many paths of each length above 1 are matched against the rules."""


@dataclass(frozen=True)
class LatticeOptions:
    """What search reads in place of a system's table, its ranking and a batch."""

    table: RuleTable
    ranking: Ranking
    batch: SourceBatch


class Arcs:
    """A lattice as arrays."""

    def __init__(self, lattice: Lattice, count: int) -> None:
        columns = lattice.starts, lattice.ends, *(each.values for each in lattice.features)
        if not 0 < count <= MAX_ARCS or any(len(column) != count for column in columns):
            raise InputError(f"a lattice has a word and scores for each of 1 to {MAX_ARCS:,} arcs")
        self.starts, self.ends = np.array(columns[:2], np.int64)
        self.values = np.array(columns[2:], np.float64).reshape(-1, count)
        self.last_node = int(self.ends.max())
        if self.last_node > MAX_NODES or ((self.starts < 0) | (self.ends <= self.starts)).any():
            raise InputError(f"a lattice's arcs must lead forward, over up to {MAX_NODES:,} nodes")
        self.order = self.starts.argsort(kind="stable")
        self._firsts = offsets_of(np.bincount(self.starts, minlength=self.last_node + 1))
        reached = {0}
        for arc in self.order.tolist():
            if lattice.starts[arc] in reached:
                reached.add(lattice.ends[arc])
        if self.last_node not in reached or not np.isfinite(self.values).all():
            raise InputError("a lattice needs finite scores, and a path to its last node")

    def following(self, arcs: Longs) -> tuple[Longs, Longs]:
        """Every arc that can follow one of these, after the index of that one."""
        owners, places = _ranges(self._firsts, self.ends[arcs])
        return owners, self.order[places]

    def distances(self) -> Ints:
        distances = np.full((self.last_node + 1, WINDOW + 2), FAR, np.int32)
        fill_distances(self.starts[self.order], self.ends[self.order], distances)
        return distances

    def sums(self, paths: list[tuple[int, ...]]) -> Floats:
        """A row of features for each path."""
        arcs, offsets = np.fromiter(chain(*paths), np.int64), offsets_of([*map(len, paths)])
        return np.add.reduceat(self.values[:, arcs], offsets[:-1], axis=1).T.astype(np.float32)


def lattice_options(
    table: RuleTable,
    ranking: Ranking,
    batch: SourceBatch,
    arcs: Arcs,
    scores: Doubles,
    copy_bonus: float,
) -> LatticeOptions:
    """`batch` has one word for each arc, and `scores` are the arcs' on the system's scale."""
    paths, nodes, gains = _matches(table, ranking, batch.sentences.values, arcs, scores)
    gains += copy_bonus * (nodes == COPY_NODE)
    starts = arcs.starts[paths[:, 0]]
    widths = np.where(paths == NONE, 0, arcs.ends[paths]).max(axis=1) - starts
    widest = int(widths.max())

    matches, places = _ranges(ranking.offsets, nodes)
    options, spans = ranking.options[places], (starts * widest + widths - 1)[matches]
    options["score"] += gains[matches]
    options["estimate"] += gains[matches]
    order = np.lexsort((-options["estimate"] - options["outlook"], spans))
    offsets = offsets_of(np.bincount(spans, minlength=arcs.last_node * widest))
    steps = Ragged(batch.sentences.values, np.array([0, arcs.last_node], np.int64))
    own = batch._replace(sentences=steps, arcs=paths[matches[order]], distances=arcs.distances())
    return LatticeOptions(
        table._replace(longest_source=widest),
        frozen(Ranking(options[order], offsets.astype(np.int32))),
        frozen(own),
    )


def _matches(
    table: RuleTable, ranking: Ranking, words: Ints, arcs: Arcs, scores: Doubles
) -> tuple[Ints, Longs, Doubles]:
    """The paths that have options, padded with NONE, with their trie nodes and their scores."""

    def has_options(nodes: Longs) -> np.ndarray:
        bounds = ranking.offsets.take([nodes, nodes + 1], mode="clip")
        return np.asarray((nodes != MISSING) & (bounds[0] < bounds[1]))

    last, totals = np.arange(len(words)), scores
    paths = np.full((len(words), table.longest_source), NONE, np.int32)
    paths[:, 0] = last
    nodes = children(table, np.full(len(words), ROOT), words[last])
    found = [(paths, np.where(has_options(nodes), nodes, COPY_NODE), totals)]
    kept = np.flatnonzero(nodes != MISSING)
    for length in range(1, table.longest_source):
        owners, following = arcs.following(last[kept])
        parents = kept[owners]
        nodes = children(table, nodes[parents], words[following])
        known = np.flatnonzero(nodes != MISSING)
        if not len(known):
            break
        parents, last, nodes = parents[known], following[known], nodes[known]
        paths, totals = paths[parents], totals[parents] + scores[last]
        paths[:, length] = last
        kept = _best_of_each(arcs.starts[paths[:, 0]], totals, _MATCHES)
        usable = kept[has_options(nodes[kept])]
        found.append((paths[usable], nodes[usable], totals[usable]))
    paths, nodes, totals = map(np.concatenate, zip(*found, strict=True))
    return paths, nodes, totals


def _best_of_each(groups: Longs, scores: Doubles, count: int) -> Longs:
    order = np.lexsort((-scores, groups))
    ranks = np.arange(len(order)) - groups[order].searchsorted(groups[order])
    return order[ranks < count]


def _ranges(offsets: Ints | Longs, rows: Longs) -> tuple[Longs, Longs]:
    """Each place in the given rows of a ragged array, after the index of its row among them."""
    firsts = offsets[rows]
    counts = offsets[rows + 1] - firsts
    owners = np.arange(len(rows)).repeat(counts)
    return owners, np.arange(len(owners)) + (firsts - counts.cumsum() + counts)[owners]


def translated_paths(
    forest: Forest, found: Derivations, count: int, batch: SourceBatch, arcs: Arcs
) -> list[tuple[int, ...]]:
    """The arcs of the `count` best derivations that the last search found."""
    successors, roots = found.records["next"], [int(forest.sizes["items"][0]) - 1]
    while len(roots) < count:
        roots.append(successors.item(roots[-1]))
    ranks, steps, applied = np.arange(count), np.array(roots), []
    while len(steps):
        applied.append((ranks, forest.edges["option"][found.records["edge"][steps]]))
        steps = found.records["left"][steps]
        ranks, steps = ranks[steps != START], steps[steps != START]
    ranks, options = map(np.concatenate, zip(*applied, strict=True))
    rows, columns = np.nonzero(batch.arcs[options] != NONE)
    ranks, used = ranks[rows], batch.arcs[options[rows], columns]
    ordered = used[np.lexsort((arcs.starts[used], ranks))].tolist()
    return [tuple(ordered[a:b]) for a, b in pairwise(offsets_of(np.bincount(ranks)).tolist())]
