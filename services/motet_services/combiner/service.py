"""The combiner: runs a step's method on each sentence's lists, and ranks what it proposes."""

from collections.abc import Sequence

from motet_models.bundle import Bundle
from motet_models.combine.methods import METHODS
from motet_shared.errors import InputError
from motet_shared.nbest import NBest
from motet_shared.stages import Candidates
from motet_shared.strategy import Step


class Combiner:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def combine(self, step: Step, items: Sequence[Candidates]) -> list[NBest]:
        if step.method not in METHODS:
            known = ", ".join(METHODS)
            raise InputError(f"the combiner has no method {step.method!r}: use one of {known}")
        if not all(item.lists and all(item.lists.values()) for item in items):
            raise InputError("there is nothing to combine: give each sentence non-empty lists")
        method = METHODS[step.method]
        proposed = method.propose(self._bundle, step, items) if items else []
        return [one.ranked(step.weights or method.untuned, step.keep) for one in proposed]
