"""What the combiner takes and gives besides n-best lists: plain texts, and networks to look at."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from motet_shared.strategy import Step, Strategy

WEIGHTS_FORMAT = 1
MAX_SYSTEMS = 32
MAX_TEXT_CHARACTERS = 5000
NETWORK_PREFIX = "cn-"

FormAligner = Literal["ter", "cla", "ihmm", "inchmm", "wra"]
"""The aligners that need no model."""
DEFAULT_ALIGNER: FormAligner = "inchmm"

_Weight = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Share = Annotated[float, Meta(ge=1e-6, le=1)]


class CombinationWeights(Struct, frozen=True, forbid_unknown_fields=True):
    """What tuning learnt of some systems, as it is saved and sent."""

    format: int
    target: str
    aligner: FormAligner
    systems: tuple[str, ...]
    """The tuning files' names. Outputs to combine come in this order."""
    shares: tuple[_Share, ...]
    """How much each system counts in the consensus."""
    weights: dict[str, _Weight]


class TextOptions(Struct, frozen=True):
    """How to combine texts. Each item is one sentence as each system wrote it."""

    target: str
    aligner: FormAligner = DEFAULT_ALIGNER
    tuned: CombinationWeights | None = None
    use_lm: bool = False
    """Whether to use the language model of the model that the call names."""


class Arc(Struct, frozen=True):
    word: str
    """Empty for the empty arc."""
    share: float
    """Of the votes in its slot."""
    systems: tuple[str, ...]
    """The inputs that vote for it."""
    chosen: bool
    """Whether the network's best path takes it."""


class NetworkView(Struct, frozen=True):
    """The confusion network that gave a sentence's best path."""

    backbone: tuple[str, ...]
    slots: tuple[tuple[Arc, ...], ...]
    """In the order of the sentence, each with its most popular arc first."""


def network_step(strategy: Strategy) -> Step | None:
    """The strategy's last step that builds a confusion network, if any does."""
    steps = reversed(strategy.steps)
    return next((step for step in steps if step.method.startswith(NETWORK_PREFIX)), None)
