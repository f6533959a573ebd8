"""A strategy is data: which systems decode, and which steps then work on their lists."""

from typing import Literal

from msgspec import Struct


class Decoding(Struct, frozen=True, forbid_unknown_fields=True):
    """One system's search. Its list goes by the system's name."""

    system: str
    nbest: int = 1
    pop_limit: int | None = None
    """Candidates scored for each stack or chart cell. None leaves it to the system."""
    beam_threshold: float | None = None
    """How far below the best a candidate may fall, in language-model nats."""


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    """Makes the list `output` from whichever of the lists `inputs` exist.

    The method gives hypotheses with features. The weights rank them, and the best `keep` stay.
    """

    service: Literal["rescorer", "combiner"]
    method: str
    inputs: tuple[str, ...]
    output: str
    keep: int | None = None
    options: dict[str, float | str] = {}
    weights: dict[str, float] = {}


class Strategy(Struct, frozen=True, forbid_unknown_fields=True):
    """The answer is the last step's list or, without steps, the first decoding's."""

    decodings: tuple[Decoding, ...]
    steps: tuple[Step, ...] = ()


class ModelCard(Struct, frozen=True):
    """All that a gateway knows of a model."""

    pair: str
    version: str
    systems: tuple[str, ...]
    strategies: dict[str, Strategy]
