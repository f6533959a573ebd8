"""Runs strategies on a dev set, and fits each step that has no weights as it comes to it."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from motet.translator import Translator
from motet.tuning.budget import TuningBudget
from motet.tuning.weights import fit_in_rounds
from motet_models.arrays.types import Floats
from motet_models.bundle import Draft
from motet_models.combine.methods import METHODS, untuned_weights
from motet_models.optimize.scorer import DevSetScorer
from motet_models.rescore.features import FIRST_WEIGHTS
from motet_shared.nbest import NBest, Weights
from motet_shared.serving.wire import encode
from motet_shared.stages import DECODE, STEP_STAGES, Candidates, candidates
from motet_shared.strategy import Decoding, Step, Strategy

L2 = 3.0
"""Above a decoder's, since a step has more features and starts from a list that is tuned."""
BREVITY = 1.2


class Tuned(NamedTuple):
    strategy: Strategy
    lists: dict[str, list[NBest]]
    """Under each name, a list for each sentence. The answers come last."""

    @property
    def answers(self) -> list[NBest]:
        return list(self.lists.values())[-1]


def origins_of(plan: Strategy) -> dict[str, Hashable]:
    """All that each list depends on. Lists with one origin are the same in every strategy."""
    origins: dict[str, Hashable] = {each.system: each for each in plan.decodings}
    for step in plan.steps:
        origins[step.output] = encode(step), *map(origins.get, step.inputs)
    return origins


class StrategyTuner:
    """Fits to `fitting`, whose sentences are the first of `whole`, and answers for all of these.

    What several strategies have in common is run and tuned once.
    """

    def __init__(
        self,
        draft: Draft,
        whole: DevSetScorer,
        fitting: DevSetScorer,
        budget: TuningBudget,
        random: np.random.Generator,
    ) -> None:
        self._draft = draft
        self._whole = whole
        self._fitting = fitting
        self._effort = budget
        self._random = random
        self._decoded: dict[Decoding, list[NBest]] = {}
        self._done: dict[Hashable, tuple[Step, list[NBest]]] = {}
        self._trained: set[str] = set()

    def tune(self, plan: Strategy) -> Tuned:
        lists = {each.system: self.decoded(each) for each in plan.decodings}
        origins, steps = origins_of(plan), []
        for step in plan.steps:
            if (origin := origins[step.output]) not in self._done:
                items = candidates(self._whole.sentences, lists, step.inputs)
                self._done[origin] = self._tune_step(step, items)
            tuned, lists[step.output] = self._done[origin]
            steps.append(tuned)
        return Tuned(replace(plan, steps=tuple(steps)), lists)

    def decoded(self, decoding: Decoding) -> list[NBest]:
        """A short list is the head of the long one, so that each system decodes once."""
        if decoding not in self._decoded:
            size = max(self._effort.longest, self._effort.nbest)
            if decoding.nbest < size:
                lists = [
                    one.head(decoding.nbest) for one in self.decoded(replace(decoding, nbest=size))
                ]
            else:
                with Translator(self._draft) as translator:
                    pair, sentences = self._draft.card.pair, self._whole.sentences
                    lists = translator.call(DECODE, pair, decoding, sentences)
            self._decoded[decoding] = lists
        return self._decoded[decoding]

    def _tune_step(self, step: Step, items: Sequence[Candidates]) -> tuple[Step, list[NBest]]:
        method = METHODS[step.method] if step.service == "combiner" else None
        fitted = len(self._fitting.sentences)
        if method and method.train and step.output not in self._trained:
            method.train(self._draft, step, items[:fitted])
            self._trained.add(step.output)
        if step.weights:
            return step, self._run(step, items)

        unlimited, search = replace(step, keep=None), self._effort.search(L2, BREVITY)
        start = untuned_weights(step) if method else FIRST_WEIGHTS
        if method and method.simplex:
            search = search._replace(optimizer="simplex")
        searches = method is not None and method.searches
        proposed = [] if searches else self._run(unlimited, items)
        context: list[NBest] = []

        def propose(weights: Weights) -> list[NBest]:
            if searches:
                return self._run(replace(unlimited, weights=dict(weights)), items[:fitted])
            return proposed[:fitted]

        def statistics(lists: list[NBest]) -> Floats:
            context.extend(lists[len(context) :])  # rounds can be merged only in one context
            return self._fitting.statistics(lists, context)

        rounds = self._effort.step_rounds if searches else 1
        weights = fit_in_rounds(propose, statistics, start, search, rounds, self._random)
        step = replace(step, weights=weights)
        if searches:
            return step, self._run(step, items)
        return step, [one.ranked(weights, step.keep) for one in proposed]

    def _run(self, step: Step, items: Sequence[Candidates]) -> list[NBest]:
        with Translator(self._draft) as translator:
            return translator.call(STEP_STAGES[step.service], self._draft.card.pair, step, items)
