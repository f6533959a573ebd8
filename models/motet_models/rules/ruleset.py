"""Scored translation rules, as extraction and import give them."""

from typing import NamedTuple

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Floats, Ints

FIRST_SLOT, SECOND_SLOT = -1, -2
"""Stand in a rule for sub-translations. Slots are numbered in source order."""

ORIENTATIONS = ("monotone", "swap", "jump")
MONOTONE, SWAP, JUMP = range(len(ORIENTATIONS))


class RuleSet(NamedTuple):
    """One rule to a row, in any order. Words are ids in the model's two vocabularies."""

    sources: Ragged
    targets: Ragged
    links: Ints
    """For each value of `targets`, its position in the rule's source, or UNLINKED.

    A placeholder is always linked to its counterpart, and a rule has as many on each side.
    """
    names: tuple[str, ...]
    features: Floats
    """A column for each name. Search counts words and rules itself."""
    reordering: Floats
    """Log-probabilities of each orientation to the previous phrase, then to the next one.

    Six columns, or none for rules without a lexicalised reordering model.
    """
