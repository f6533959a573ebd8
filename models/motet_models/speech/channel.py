"""The channel of a noisy-channel model: what may have been said where a word was recognised."""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Protocol

from motet_models.speech.lattice import Arc


class EditKind(IntEnum):
    """The edit that an arc makes. Each kind has its own costs, stored under its name."""

    KEEP = 0
    KEEP_UNKNOWN = 1
    REPLACE_SUSPECT = 2
    REPLACE_SOUND = 3
    SPLIT = 4
    JOIN = 5
    DROP_FILLER = 6
    DROP_REPEAT = 7
    CONFUSION = 8
    INSERT = 9


EditCosts = Mapping[EditKind, tuple[float, float, float]]


class ChannelModel(Protocol):
    costs: EditCosts
    """The costs to use until tuning replaces them."""

    def suspects(self, words: Sequence[str]) -> list[bool]:
        """For each word, whether it is neither a known word nor part of one."""

    def word_arcs(self, word: str, suspect: bool) -> Iterable[Arc]:
        """The arcs for one word, including the one that keeps it."""

    def pair_arcs(self, first: str, second: str) -> Iterable[Arc]:
        """The arcs that depend on the next word too."""

    def joined(self, words: Sequence[str]) -> list[bool]:
        """For each word, whether it continues a longer word, as 额 does in 余额."""
