"""What an experiment is, and the bodies of its routes."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from motet_shared.errors import InputError

MAX_ARMS = 10
FEEDBACK_HOURS = 24.0

_NAME = re.compile(r"\w[\w.@+-]{0,63}")  # wide enough for an arm to go by its strategy's name


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name[:40]!r} cannot be a name: use up to 64 letters, digits and ._@+-")


class Arm(Struct, frozen=True, forbid_unknown_fields=True):
    """One strategy under test."""

    strategy: str
    weight: Annotated[float, Meta(gt=0, le=1e6, description="Its part of the users.")] = 1.0
    shadow: Annotated[bool, Meta(description="Runs after the answer, and is never served.")] = False


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    """What to compare, and on which traffic."""

    arms: Annotated[dict[str, Arm], Meta(description=f"From 2 to {MAX_ARMS}, by name.")]
    pair: Annotated[str | None, Meta(description="Such as `zh-en`. Default: every pair.")] = None
    traffic: Annotated[float, Meta(gt=0, le=1, description="The share of users in it.")] = 1.0
    feedback_hours: Annotated[
        float, Meta(ge=0.0001, le=720, description="How long a translation takes feedback.")
    ] = FEEDBACK_HOURS

    def __post_init__(self) -> None:
        if not 2 <= len(self.arms) <= MAX_ARMS:
            raise InputError(f"an experiment needs 2 to {MAX_ARMS} arms, not {len(self.arms)}")
        for name in self.arms:
            check_name(name)
        if not self.live:
            raise InputError("every arm is a shadow: at least one must be served")

    @property
    def live(self) -> dict[str, Arm]:
        return {name: arm for name, arm in self.arms.items() if not arm.shadow}

    def covers(self, pair: str | None) -> bool:
        return self.pair is None or pair in (None, self.pair)


class Promotion(Struct, frozen=True, forbid_unknown_fields=True):
    """The arm whose strategy becomes the default."""

    arm: str


class Experiment(Struct, frozen=True):
    """A plan, and what has become of it. Times are seconds since 1970."""

    name: str
    plan: Plan
    salt: Annotated[str, Meta(description="Seeds assignment. Each experiment has its own.")]
    started: float
    stopped: float | None = None
    promoted: Annotated[str | None, Meta(description="The arm that became the default.")] = None


class Listing(Struct, frozen=True):
    """Every experiment, and the default strategy of each language pair."""

    experiments: list[Experiment]
    defaults: dict[str, str]


class Assignment(Struct, frozen=True):
    """The experiment that a translation was part of."""

    name: str
    arm: str


class Feedback(Struct, frozen=True):
    """A rating or a correction of one translation."""

    id: Annotated[str, Meta(description="The translation's `id`.")]
    rating: Annotated[float, Meta(ge=0, le=1)] | None = None
    correction: Annotated[str, Meta(max_length=100_000)] | None = None
    api_key: str | None = None

    def __post_init__(self) -> None:
        if (self.rating is None) == (self.correction is None):
            raise InputError("feedback is either a `rating` or a `correction`: send just one")
        if self.correction is not None and not self.correction.strip():
            raise InputError("the `correction` is empty: send the whole corrected translation")


class Receipt(Struct, frozen=True):
    """The feedback is on disk."""

    score: Annotated[float, Meta(description="The rating, or the chrF from 0 to 1.")]
    experiment: Assignment | None


class Difference(Struct, frozen=True):
    """A recent text on which arms disagree."""

    source: str
    translations: Annotated[dict[str, str], Meta(description="By arm.")]


class Differences(Struct, frozen=True):
    """Recent texts, translated again by every arm."""

    compared: int
    differences: list[Difference]


class Vote(Struct, frozen=True, forbid_unknown_fields=True):
    """Which of two arms translated a text better. A repeat replaces it."""

    source: str
    arms: Annotated[list[str], Meta(min_length=2, max_length=2)]
    winner: Annotated[str | None, Meta(description="Null for a tie.")]
