"""An experiment, its plan and its arms, as the API shows them and the store keeps them."""

import re
from dataclasses import dataclass, field
from typing import Annotated

from motet_shared.errors import InputError
from motet_shared.fields import FORBID_EXTRA, LazyField

MAX_ARMS = 10
MAX_WEIGHT = 1_000_000
FEEDBACK_HOURS = 24.0
MAX_FEEDBACK_HOURS = 720

_NAME = re.compile(r"\w[\w.@+-]{0,63}")  # wide enough for an arm to be named after its strategy


def _optional(description: str, default: object = None) -> dict[str, object]:
    """A field's metadata, which has pydantic leave it out of replies while it has this default."""
    return {"description": description, "exclude_if": lambda value: value == default}


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name[:40]!r} cannot be a name: use up to 64 letters, digits and ._@+-")


@dataclass(frozen=True, slots=True)
class Arm:
    """A model or a strategy under test, or both."""

    __pydantic_config__ = FORBID_EXTRA

    strategy: str | None = field(
        default=None, metadata=_optional("Default: the one that is served now.")
    )
    weight: Annotated[float, LazyField(description="Its part of the users, above 0.")] = 1.0
    shadow: Annotated[bool, LazyField(description="Run afterwards, and never served.")] = False
    model: str | None = field(
        default=None, metadata=_optional("A name, or name@version. Default: the usual.")
    )

    def __post_init__(self) -> None:
        if not (self.model or self.strategy) or "" in (self.model, self.strategy):
            raise InputError("an arm has nothing to test: give it a `model`, a `strategy` or both")
        if not 0 < self.weight <= MAX_WEIGHT:
            raise InputError(f"an arm's weight must be above 0, and at most {MAX_WEIGHT:,}")

    @property
    def label(self) -> str:
        return "/".join(filter(None, (self.model, self.strategy)))


@dataclass(frozen=True, slots=True)
class Plan:
    """What to compare, and on which traffic."""

    __pydantic_config__ = FORBID_EXTRA

    arms: Annotated[dict[str, Arm], LazyField(description=f"From 2 to {MAX_ARMS}, by name.")]
    pair: Annotated[str | None, LazyField(description="Such as zh-en. Default: all.")] = None
    traffic: Annotated[float, LazyField(description="The share of users in it, up to 1.")] = 1.0
    feedback_hours: Annotated[
        float, LazyField(description="How long a translation takes feedback, up to 720.")
    ] = FEEDBACK_HOURS
    guard: bool = field(
        default=True,
        metadata=_optional("Whether to drop an arm with clearly more errors or warnings.", True),
    )

    def __post_init__(self) -> None:
        if not 2 <= len(self.arms) <= MAX_ARMS:
            raise InputError(f"an experiment needs 2 to {MAX_ARMS} arms, not {len(self.arms)}")
        for name in self.arms:
            check_name(name)
        if not self.live:
            raise InputError("every arm is a shadow: at least one must be served")
        if not 0 < self.traffic <= 1:
            raise InputError("the traffic share must be above 0 and at most 1: for 5%, give 0.05")
        if not 0.0001 <= self.feedback_hours <= MAX_FEEDBACK_HOURS:
            raise InputError(f"the hours for feedback must be from 0.0001 to {MAX_FEEDBACK_HOURS}")

    @property
    def live(self) -> dict[str, Arm]:
        return {name: arm for name, arm in self.arms.items() if not arm.shadow}

    def covers(self, pair: str | None) -> bool:
        return self.pair is None or pair in (None, self.pair)


@dataclass(frozen=True, slots=True)
class PromotedModel:
    """A promoted arm's model, and the state of the folder of models that it overrides."""

    model: str
    default: Annotated[str, LazyField(description="The name of the pair's default model.")]
    current: Annotated[str, LazyField(description="The current version of `model`.")]


@dataclass(frozen=True, slots=True)
class Experiment:
    """A plan and its state. Times are seconds since 1970."""

    name: str
    plan: Plan
    salt: Annotated[str, LazyField(description="Seeds assignment. Each experiment has its own.")]
    started: float
    stopped: float | None = None
    promoted: Annotated[str | None, LazyField(description="The arm now the default.")] = None
    promoted_model: PromotedModel | None = field(
        default=None, metadata=_optional("While it is in effect.")
    )
    dropped: dict[str, str] = field(
        default_factory=dict, metadata=_optional("Why each such arm gets no traffic.", {})
    )

    @property
    def arms(self) -> dict[str, Arm]:
        """The arms that have not been dropped."""
        return {name: arm for name, arm in self.plan.arms.items() if name not in self.dropped}

    @property
    def live(self) -> dict[str, Arm]:
        """Those of them that are served."""
        return {name: arm for name, arm in self.arms.items() if not arm.shadow}

    @property
    def promoted_strategy(self) -> str | None:
        return self.plan.arms[self.promoted].strategy if self.promoted else None


@dataclass(frozen=True, slots=True)
class ChangedExperiment(Experiment):
    """An experiment after a promotion or its undoing."""

    effect: Annotated[str, LazyField(description="What that did to what is served.")] = ""


@dataclass(frozen=True, slots=True)
class Assignment:
    """The experiment that a translation was part of."""

    name: str
    arm: str
