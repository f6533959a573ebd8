"""A word lattice as a stack decoder reads it, and what the decoder finds in it."""

from msgspec import Struct

from motet_shared.cards import ModelCard
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence

LATTICE_SYSTEMS = ("phrase", "tuple")
"""The systems that can read a recogniser's lattice, in the order of preference."""
MAX_NODES = 1_000
MAX_ARCS = 20_000


def lattice_system(card: ModelCard) -> str | None:
    return next((name for name in LATTICE_SYSTEMS if name in card.systems), None)


class ArcFeature(Struct, frozen=True):
    """A value for each arc. A translation has the sum over its path."""

    name: str
    values: tuple[float, ...]
    weight: float = 0.0
    """In nats. A system that has a weight of this name uses its own."""


class Lattice(Struct, frozen=True):
    """Arc `i` leads from node `starts[i]` to a later node, `ends[i]`.

    Paths lead from node 0 to the last node. Links and the positions of spans count arcs.
    """

    starts: tuple[int, ...]
    ends: tuple[int, ...]
    features: tuple[ArcFeature, ...] = ()
    copy_cost: float | None = None
    """The nats that a word without a rule costs. Without it, a path with fewer always wins."""


class LatticeSentence(Sentence, frozen=True, kw_only=True):
    """A sentence whose tokens are the arcs of a lattice."""

    lattice: Lattice


class DecodedLattice(Struct, frozen=True):
    nbest: NBest
    paths: list[tuple[int, ...]]
    """The arcs that each hypothesis translates, in the order of the source."""
