"""A strategy is data: which systems decode, and which steps then work on their lists."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from motet_shared.syntax import SOURCE_TREE_DECODERS

Service = Literal["rescorer", "combiner"]


class Decoding(Struct, frozen=True, forbid_unknown_fields=True):
    """One system's search. Its list goes by the system's name."""

    system: str
    nbest: int = 1
    pop_limit: int | None = None
    """Candidates scored for each stack or chart cell. None leaves it to the system."""
    beam_threshold: float | None = None
    """How far below the best a candidate may fall, in language-model nats."""

    @property
    def needs_tree(self) -> bool:
        return self.system.partition("@")[0] in SOURCE_TREE_DECODERS


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    """Makes the list `output` from whichever of the lists `inputs` exist.

    The method gives hypotheses with features. The weights rank them, and the best `keep` stay.
    """

    service: Service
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

    def without(self, system: str) -> "Strategy":
        """The strategy less a system, and less the steps that then have nothing to work on."""
        gone, steps = {system}, []
        for step in self.steps:
            if inputs := tuple(name for name in step.inputs if name not in gone):
                steps.append(replace(step, inputs=inputs))
            else:
                gone.add(step.output)
        return Strategy(tuple(one for one in self.decodings if one.system != system), tuple(steps))


class ModelCard(Struct, frozen=True):
    """All that a gateway knows of a model."""

    pair: str
    version: str
    systems: tuple[str, ...]
    strategies: dict[str, Strategy]
    confidence: dict[str, float] = {}
    """The weights of `explain`'s confidence, by signal. Empty where none were fitted."""
