"""The likeliest way through alternative readings of a line, under an n-gram model.

It repairs words, chooses how to write numbers and, with marks as hidden events between the words
(Stolcke and Shriberg 1996), punctuates.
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
        ("amounts", np.float32, 2),
    ]
)
_PATH = record_type(score=np.float32, state=np.int32, parent=np.int32, arc=np.int32, event=np.int32)
_NO_EVENTS = frozen(np.empty(0, np.int32))


class Arc(NamedTuple):
    """Reads `span` words of the line as `words`."""

    span: int
    words: tuple[str, ...]
    kind: int = 0
    amounts: tuple[float, float] = (0.0, 0.0)
    """With `prices[kind] = (a, b, c)`, the arc costs `a + b * amounts[0] + c * amounts[1]`."""


class OutgoingArcs(NamedTuple):
    """The arcs that leave one position. Packed once, it serves every line that has them."""

    arcs: tuple[Arc, ...]
    packed: bytes

    def joined(self, other: "OutgoingArcs") -> "OutgoingArcs":
        return OutgoingArcs(self.arcs + other.arcs, self.packed + other.packed)


class Taken(NamedTuple):
    position: int
    arc: Arc
    event: int
    """The index of the event that follows the arc, or NO_EVENT."""


class LatticeSearch(NamedTuple):
    vocabulary: Vocabulary
    model: NgramModel

    def fan(self, arcs: Iterable[Arc]) -> OutgoingArcs:
        arcs = tuple(arcs)
        return OutgoingArcs(arcs, b"".join(map(self._pack, arcs)))

    def best_path(
        self, fans: Sequence[OutgoingArcs], prices: Floats, events: Ints = _NO_EVENTS
    ) -> list[Taken]:
        """Some path must lead from the first position to past the last."""
        arcs = np.frombuffer(b"".join([fan.packed for fan in fans]), _ARC)
        bounds = np.cumsum([0, *(len(fan.arcs) for fan in fans)])
        paths = np.zeros((len(fans) + 1) * _BEAM, _PATH)
        best = _search(self.model, arcs, frozen(bounds), prices, events, paths)
        steps, firsts = [], bounds.tolist()
        while best >= _BEAM:
            _, _, best, arc, event = paths.item(best)
            position = best // _BEAM
            steps.append(Taken(position, fans[position].arcs[arc - firsts[position]], event))
        return steps[::-1]

    def _pack(self, arc: Arc) -> bytes:
        ids = self.vocabulary.ids(arc.words)
        padding = [0] * (LONGEST_ARC - len(ids))
        return _PACKED.pack(arc.span, arc.kind, len(ids), *ids, *padding, *arc.amounts)


@kernel
def _search(
    model: NgramModel, arcs: Records, bounds: Ints, prices: Floats, events: Ints, paths: Records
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
                score, state = paths[parent].score - prices[arc.kind, 0], paths[parent].state
                score -= prices[arc.kind, 1] * arc.amounts[0] + prices[arc.kind, 2] * arc.amounts[1]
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
                    path = paths[_rival(paths, end * _BEAM, reached)]
                    if score + logprob > path.score:
                        path.score, path.state = score + logprob, reached
                        path.parent, path.arc, path.event = parent, index, event
    return length * _BEAM


@routine
def _rival(paths: Records, first: int, state: int) -> int:
    """The path that a new one has to beat: that with the same state, or else the worst."""
    worst = first
    for path in range(first, first + _BEAM):
        if paths[path].state == state or paths[path].score == -np.inf:
            return path
        if paths[path].score < paths[worst].score:
            worst = path
    return worst
