"""Which arm a user is in: a function of the salt and the user, so every gateway agrees."""

import random
import struct
from bisect import bisect
from collections.abc import Mapping
from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple

from motet_gateway.experiments.schema import Arm, Experiment

_DRAWS = struct.Struct(">III")


class Unit(NamedTuple):
    """A randomisation unit, and its arm."""

    arm: str
    user: str | None
    """The user's hash. Without one, the request is a unit of its own."""


class _Split:
    """Divides the range of a draw between arms, by their weights."""

    def __init__(self, arms: Mapping[str, Arm]) -> None:
        *bounds, total = accumulate(arm.weight for arm in arms.values())
        self._arms = list(arms)
        self._bounds = [bound / total * 2**32 for bound in bounds]

    def arm(self, draw: int) -> str:
        return self._arms[bisect(self._bounds, draw)]


class ArmAssigner:
    """The users of a dropped arm are spread over the others, and nobody else moves."""

    def __init__(self, experiment: Experiment) -> None:
        self._planned, self._remaining = _Split(experiment.plan.live), _Split(experiment.live)
        self._dropped = experiment.dropped
        self._traffic = experiment.plan.traffic * 2**32
        self._salt = experiment.salt.encode()

    def assign(self, user: str | None) -> Unit | None:
        """None outside the traffic share, which is drawn apart: raising it changes no one's arm."""
        digest = self.digest(user) if user else random.randbytes(_DRAWS.size)
        entry, choice, second_choice = _DRAWS.unpack(digest)
        if entry >= self._traffic:
            return None
        if (arm := self._planned.arm(choice)) in self._dropped:
            arm = self._remaining.arm(second_choice)
        return Unit(arm, digest.hex() if user else None)

    def digest(self, text: str) -> bytes:
        return blake2b(text.encode(errors="surrogatepass"), key=self._salt, digest_size=12).digest()
