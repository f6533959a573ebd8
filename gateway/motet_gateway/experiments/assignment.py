"""Which arm a user is in: a function of the salt and the user, so every gateway agrees."""

import random
import struct
from bisect import bisect
from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple

from motet_gateway.experiments.schema import Experiment

_DRAWS = struct.Struct(">II")


class Unit(NamedTuple):
    """A randomisation unit, and its arm."""

    arm: str
    user: str | None
    """The user's hash. Without one, the request is a unit of its own."""


class ArmAssigner:
    def __init__(self, experiment: Experiment) -> None:
        arms = experiment.plan.live
        *bounds, total = accumulate(arm.weight for arm in arms.values())
        self._arms = list(arms)
        self._bounds = [bound / total * 2**32 for bound in bounds]
        self._traffic = experiment.plan.traffic * 2**32
        self._salt = experiment.salt.encode()

    def assign(self, user: str | None) -> Unit | None:
        """None outside the traffic share, which is drawn apart: raising it changes no one's arm."""
        digest = self.digest(user) if user else random.randbytes(_DRAWS.size)
        entry, choice = _DRAWS.unpack_from(digest)
        if entry >= self._traffic:
            return None
        return Unit(self._arms[bisect(self._bounds, choice)], digest.hex() if user else None)

    def digest(self, text: str) -> bytes:
        return blake2b(text.encode(errors="surrogatepass"), key=self._salt, digest_size=12).digest()
