"""The search hypergraph: items, and the edges that build each from earlier ones."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.types import Ints, Records, record_type

NONE = -1
START = 0
"""The item that has translated nothing. It also fills the tails that a rule does not use."""

ITEM = record_type(
    score=np.float64,  # of its best derivation
    edge=np.int32,  # its best edge, which heads the list of all
    start=np.int32,  # the span of the rule that made it
    end=np.int32,
    group=np.int32,
)
EDGE = record_type(
    score=np.float64,  # of this step alone
    option=np.int32,
    left=np.int32,
    right=np.int32,
    start=np.int32,
    end=np.int32,
    next=np.int32,  # another edge to the same item
)
GROUP = record_type(
    first=np.int32,  # its items, best first
    last=np.int32,
    gap=np.int32,  # see Frontier
    end=np.int32,
    jumps=np.int32,  # how many more its items may make, if they are limited
    coverage=np.int64,
    future=np.float64,
)
SIZES = record_type(items=np.int64, edges=np.int64, groups=np.int64)


class Frontier(NamedTuple):
    """What the items of a group share, so that the same rules can extend them all."""

    gap: int
    """The first position still to translate."""
    end: int
    """The end of the span translated last."""
    coverage: int
    """Bit `i` says that position `gap + i` is translated."""
    future: float
    """The estimated score of what is left."""


class Edge(NamedTuple):
    """A rule applied to a span. A rule without slots follows its left tail."""

    option: int
    left: int
    right: int
    start: int
    end: int
    final: bool
    """Whether it completes the sentence."""


class Forest(NamedTuple):
    """A hypergraph in which tails come before their heads, and the last item is the goal."""

    items: Records
    states: Ints
    """A row for each item, in which each scorer owns some columns."""
    edges: Records
    groups: Records
    sizes: Records

    @staticmethod
    def sized(capacity: int, state_width: int) -> "Forest":
        return Forest(
            np.empty(capacity, ITEM),
            np.empty((capacity, state_width), np.int32),
            np.empty(capacity, EDGE),
            np.empty(capacity, GROUP),
            np.zeros(1, SIZES),
        )
