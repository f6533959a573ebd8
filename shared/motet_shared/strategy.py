"""A strategy is data: which systems decode, and which steps then work on their lists."""

from collections.abc import Container
from functools import reduce
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Service = Literal["rescorer", "combiner", "decoder"]


class Decoding(Struct, frozen=True, forbid_unknown_fields=True):
    """One system's search. Its n-best list is named after the system."""

    system: str
    nbest: int = 1
    pop_limit: int | None = None
    """Candidates scored for each stack or chart cell. None leaves it to the system."""
    beam_threshold: float | None = None
    """How far below the best a candidate may fall, in language-model nats."""

    @property
    def output(self) -> str:
        return self.system


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    """Makes the list `output` from whichever of the lists `inputs` exist.

    The method gives hypotheses with features. The weights rank them, and the best `keep` stay.
    In the service `decoder`, the method is the name of a system, which scores one input.
    """

    service: Service
    method: str
    inputs: tuple[str, ...]
    output: str
    keep: int | None = None
    options: dict[str, float | str] = {}
    weights: dict[str, float] = {}

    @property
    def system(self) -> str | None:
        """The system that runs it, if one does."""
        return self.method if self.service == "decoder" else None


class Strategy(Struct, frozen=True, forbid_unknown_fields=True):
    """The answer is the last step's list or, without steps, the first decoding's."""

    decodings: tuple[Decoding, ...]
    steps: tuple[Step, ...] = ()
    second_opinion: str | None = None
    """A system that gets only the sentences whose answer has a warning."""

    @property
    def systems(self) -> set[str]:
        """Every system that it gives text to."""
        named = [each.system for each in self.decodings] + [step.system for step in self.steps]
        return set(filter(None, [*named, self.second_opinion]))

    def only(self, systems: Container[str]) -> "Strategy":
        """The strategy without any system that decodes and is not one of these."""
        others = [each.system for each in self.decodings if each.system not in systems]
        return reduce(Strategy.without, others, self)

    def without(self, system: str) -> "Strategy":
        """The strategy without a system, and without the steps that are left with no input.

        A list that the system would have scored goes on as it is.
        """
        replaced: dict[str, tuple[str, ...]] = {system: ()}
        steps = []
        for step in self.steps:
            inputs = tuple(each for name in step.inputs for each in replaced.get(name, (name,)))
            if inputs and step.system != system:
                steps.append(replace(step, inputs=tuple(dict.fromkeys(inputs))))
            else:
                replaced[step.output] = inputs
        decodings = tuple(one for one in self.decodings if one.system != system)
        second_opinion = None if self.second_opinion == system else self.second_opinion
        return Strategy(decodings, tuple(steps), second_opinion)
