"""Runs strategies on a dev set, and fits each step that has no weights as it comes to it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from motet.translator import call_stage
from motet.tuning.budget import TuningBudget
from motet.tuning.strategy_runner import StrategyRunner
from motet.tuning.weights import fit_in_rounds
from motet_models.arrays.types import Floats
from motet_models.bundle import Draft
from motet_models.combine.methods import METHODS, untuned_weights
from motet_models.optimize.scorer import DevSetScorer
from motet_models.rescore.features import INITIAL_WEIGHTS
from motet_models.systems.neural import LOGPROB
from motet_shared.nbest import MARGIN, NBest, Weights
from motet_shared.stages import DECODE, STEP_STAGES, Candidates
from motet_shared.strategy import Decoding, Step, Strategy

L2 = 3.0
"""Stronger than a decoder's, since a step has more features and its inputs are already tuned."""
BREVITY = 1.2
_START = {"rescorer": INITIAL_WEIGHTS, "decoder": {MARGIN: 0.7, LOGPROB: 0.3}}


class TunedStrategy(NamedTuple):
    strategy: Strategy
    lists: dict[str, list[NBest]]
    """Under each name, a list for each sentence. The answers come last."""

    @property
    def answers(self) -> list[NBest]:
        return list(self.lists.values())[-1]


class StrategyTuner:
    """Decodes all of `dev`, and fits weights to `tuning_set`, which is a prefix of it.

    What several strategies have in common is run and tuned once.
    """

    def __init__(
        self,
        draft: Draft,
        dev: DevSetScorer,
        tuning_set: DevSetScorer,
        budget: TuningBudget,
        random: np.random.Generator,
    ) -> None:
        self._draft, self._dev, self._tuning_set = draft, dev, tuning_set
        self._budget, self._random = budget, random
        self._runner = StrategyRunner(draft.card, dev.sentences, self._compute)
        self._decoded: dict[Decoding, list[NBest]] = {}
        self._trained: set[str] = set()

    def tune(self, plan: Strategy) -> TunedStrategy:
        results = self._runner.run(plan)
        steps = tuple(tuned for _, tuned in results.values() if tuned)
        lists = {name: lists for name, (lists, _) in results.items()}
        return TunedStrategy(replace(plan, steps=steps), lists)

    def decoded(self, decoding: Decoding) -> list[NBest]:
        """A system's lists. Short ones are cut from long ones, so that each system decodes once."""
        longest = max(decoding.nbest, self._budget.strategy_nbest, self._budget.nbest)
        if (key := replace(decoding, nbest=longest)) not in self._decoded:
            self._decoded[key] = call_stage(self._draft, DECODE, key, self._dev.sentences)
        lists = self._decoded[key]
        return lists if key == decoding else [one.head(decoding.nbest) for one in lists]

    def _compute(
        self, stage: object, step: Decoding | Step, items: Sequence[Candidates]
    ) -> tuple[list[NBest], Step | None]:
        """The lists of a decoding or a step, and the step with its weights."""
        if isinstance(step, Decoding):
            return self.decoded(step), None
        run = partial(call_stage, self._draft, STEP_STAGES[step.service])
        method = METHODS[step.method] if step.service == "combiner" else None
        fitted = len(self._tuning_set.sentences)
        if method and method.train and step.output not in self._trained:
            method.train(self._draft, step, items[:fitted])
            self._trained.add(step.output)
        if step.weights:
            return run(step, items), step

        unlimited, config = replace(step, keep=None), self._budget.optimizer_config(L2, BREVITY)
        start = untuned_weights(step) if method else _START[step.service]
        if method and method.simplex:
            config = config._replace(optimizer="simplex")
        searches = method is not None and method.searches
        proposed = [] if searches else run(unlimited, items)
        context: list[NBest] = []

        def propose(weights: Weights) -> list[NBest]:
            if searches:
                return run(replace(unlimited, weights=dict(weights)), items[:fitted])
            return proposed[:fitted]

        def statistics(lists: list[NBest]) -> Floats:
            context.extend(lists[len(context) :])  # rounds can be merged only in one context
            return self._tuning_set.statistics(lists, context)

        rounds = self._budget.step_rounds if searches else 1
        weights = fit_in_rounds(propose, statistics, start, config, rounds, self._random)
        step = replace(step, weights=weights)
        if searches:
            return run(step, items), step
        return [one.ranked(weights, step.keep) for one in proposed], step
