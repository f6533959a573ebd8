"""What may have been said where a recogniser wrote a word: the channel of a noisy-channel model."""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Protocol

from motet_models.speech.lattice import Arc


class Kind(IntEnum):
    """Of an arc. Each kind has its own prices."""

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


Prices = Mapping[Kind, tuple[float, float, float]]


class Channel(Protocol):
    prices: Prices
    """Those to use until tuning finds better."""

    def suspects(self, words: Sequence[str]) -> list[bool]:
        """For each word, whether it is no word, or part of none."""

    def readings(self, word: str, suspect: bool) -> Iterable[Arc]:
        """Of one word, itself among them."""

    def pair_readings(self, first: str, second: str) -> Iterable[Arc]:
        """Those that take the next word into account."""

    def is_doubled(self, word: str) -> bool:
        """Whether it makes another word when it is said twice."""
