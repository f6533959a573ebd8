"""Beam search for the best path through a word lattice, under an n-gram model.

It repairs words, chooses how to write numbers, and punctuates, with marks as hidden events between
the words (Stolcke and Shriberg 1996).
"""

import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import kernel, routine
from motet_models.arrays.types import Floats, Ints, Records, frozen, record_type
from motet_models.arrays.vocabulary import END, Vocabulary
from motet_models.lm.model import SENTENCE_START, NgramModel, advance

LONGEST_ARC = 4
NO_EVENT = -1
_BEAM = 8
_THRESHOLD = 9.0

_PACKED = struct.Struct(f"=3i{LONGEST_ARC}i2f")
_ARC = np.dtype(
    [
        ("span", np.int32),
        ("kind", np.int32),
        ("length", np.int32),
        ("words", np.int32, LONGEST_ARC),
        ("features", np.float32, 2),
    ]
)
_PATH = record_type(score=np.float32, state=np.int32, parent=np.int32, arc=np.int32, event=np.int32)
_NO_EVENTS = frozen(np.empty(0, np.int32))


class Arc(NamedTuple):
    """Rewrites `span` words of the line as `words`."""

    span: int
    words: tuple[str, ...]
    kind: int = 0
    features: tuple[float, float] = (0.0, 0.0)
    """With `costs[kind] = (a, b, c)`, the arc costs `a + b * features[0] + c * features[1]`."""


class OutgoingArcs(NamedTuple):
    """The arcs that leave one position, also packed for the kernel so that they can be cached."""

    arcs: tuple[Arc, ...]
    packed: bytes

    def joined(self, other: "OutgoingArcs") -> "OutgoingArcs":
        return OutgoingArcs(self.arcs + other.arcs, self.packed + other.packed)


class PathStep(NamedTuple):
    position: int
    arc: Arc
    event: int
    """The index of the event that follows the arc, or NO_EVENT."""


class LatticeSearch(NamedTuple):
    vocabulary: Vocabulary
    model: NgramModel

    def outgoing(self, arcs: Iterable[Arc]) -> OutgoingArcs:
        arcs = tuple(arcs)
        return OutgoingArcs(arcs, b"".join(map(self._pack, arcs)))

    def fixed(self, word: str) -> OutgoingArcs:
        """A position whose word has no alternative."""
        return self.outgoing([Arc(1, (word,))])

    def best_path(
        self, lattice: Sequence[OutgoingArcs], costs: Floats, events: Ints = _NO_EVENTS
    ) -> list[PathStep]:
        """Takes the arcs of each position. At least one path must reach the end."""
        arcs = np.frombuffer(b"".join([each.packed for each in lattice]), _ARC)
        bounds = np.cumsum([0, *(len(each.arcs) for each in lattice)])
        paths = np.zeros((len(lattice) + 1) * _BEAM, _PATH)
        best = _search(self.model, arcs, frozen(bounds), costs, events, paths)
        steps, firsts = [], bounds.tolist()
        while best >= _BEAM:
            _, _, best, arc, event = paths.item(best)
            position = best // _BEAM
            steps.append(PathStep(position, lattice[position].arcs[arc - firsts[position]], event))
        return steps[::-1]

    def _pack(self, arc: Arc) -> bytes:
        ids = self.vocabulary.ids(arc.words)
        padding = [0] * (LONGEST_ARC - len(ids))
        return _PACKED.pack(arc.span, arc.kind, len(ids), *ids, *padding, *arc.features)


@kernel
def _search(
    model: NgramModel, arcs: Records, bounds: Ints, costs: Floats, events: Ints, paths: Records
) -> int:
    """Beam search. Position `i` keeps its paths from `paths[i * _BEAM]` on. Returns the best."""
    length = len(bounds) - 1
    for path in paths:
        path.score = -np.inf
    paths[0].score, paths[0].state = 0.0, SENTENCE_START
    for position in range(length):
        first = position * _BEAM
        floor = -np.inf
        for parent in range(first, first + _BEAM):
            floor = max(floor, paths[parent].score - _THRESHOLD)
        for parent in range(first, first + _BEAM):
            if paths[parent].score <= floor:
                continue
            for index in range(bounds[position], bounds[position + 1]):
                arc = arcs[index]
                score, state = paths[parent].score - costs[arc.kind, 0], paths[parent].state
                score -= costs[arc.kind, 1] * arc.features[0] + costs[arc.kind, 2] * arc.features[1]
                for place in range(arc.length):
                    logprob, state = advance(model, state, arc.words[place])
                    score += logprob
                end = position + arc.span
                for event in range(NO_EVENT, len(events)):
                    logprob, reached = 0.0, state
                    if event != NO_EVENT:
                        logprob, reached = advance(model, state, events[event])
                    if end == length:  # one state, so that only the best path ends
                        logprob, reached = logprob + advance(model, reached, END)[0], END
                    path = paths[_competitor(paths, end * _BEAM, reached)]
                    if score + logprob > path.score:
                        path.score, path.state = score + logprob, reached
                        path.parent, path.arc, path.event = parent, index, event
    return length * _BEAM


@routine
def _competitor(paths: Records, first: int, state: int) -> int:
    """The path that a new one must beat: the one with the same state, or else the worst."""
    worst = first
    for path in range(first, first + _BEAM):
        if paths[path].state == state or paths[path].score == -np.inf:
            return path
        if paths[path].score < paths[worst].score:
            worst = path
    return worst
