"""The edits of a noisy-channel model over characters, and their costs."""

from collections.abc import Mapping
from enum import IntEnum


class EditKind(IntEnum):
    """The edit that an arc makes. Each kind has its own costs, stored under its name."""

    KEEP = 0
    REPLACE_SUSPECT = 1
    REPLACE_SOUND = 2
    DROP_FILLER = 3
    DROP_REPEAT = 4
    CONFUSION = 5
    INSERT = 6


EditCosts = Mapping[EditKind, tuple[float, float, float]]
