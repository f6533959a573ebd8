"""The combiner: makes one n-best list out of several, or one text out of several texts."""

from collections.abc import Collection, Sequence

from motet_models.bundle import Bundle
from motet_models.combine import confusion
from motet_models.combine.methods import METHODS, NETWORK_METHODS
from motet_models.combine.texts import TargetLanguageModel, combine_texts
from motet_shared.combining import NetworkView, Outputs, TextOptions
from motet_shared.errors import InputError
from motet_shared.nbest import NBest
from motet_shared.stages import Candidates
from motet_shared.strategy import Step


class Combiner:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def combine(self, step: Step, items: Sequence[Candidates]) -> list[NBest]:
        """Runs a step's method on each sentence's lists, and ranks what it proposes."""
        _check(step, items, METHODS)
        method = METHODS[step.method]
        proposed = method.propose(self._bundle, step, items) if items else []
        return [one.ranked(step.weights or method.untuned, step.keep) for one in proposed]

    def show_network(self, step: Step, items: Sequence[Candidates]) -> list[NetworkView]:
        _check(step, items, NETWORK_METHODS)
        return confusion.show(self._bundle, step, items)

    def combine_texts(self, options: TextOptions, items: Sequence[Outputs]) -> list[str]:
        lm = TargetLanguageModel.of(self._bundle) if options.use_lm else None
        return combine_texts(options, lm, items)


def _check(step: Step, items: Sequence[Candidates], methods: Collection[str]) -> None:
    if step.method not in methods:
        known = ", ".join(methods)
        raise InputError(f"the combiner has no method {step.method!r}: use one of {known}")
    if not all(item.lists and all(item.lists.values()) for item in items):
        raise InputError("there is nothing to combine: give each sentence non-empty lists")
