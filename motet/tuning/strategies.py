"""How the steps of a strategy are tuned, and how a strategy is chosen."""

from collections.abc import Mapping, Sequence
from math import sqrt

import numpy as np
from msgspec.structs import replace

from motet.translator import Translator
from motet.tuning.weights import fit_weights
from motet_models.combine.methods import METHODS
from motet_models.rescore.features import MARGIN
from motet_models.rescore.risk import EXPECTED_BLEU
from motet_models.tune.judge import Judge
from motet_models.tune.optimize import Search
from motet_models.tune.sample import Sample
from motet_shared.nbest import NBest
from motet_shared.stages import STEP_STAGES, Candidates
from motet_shared.strategy import Step, Strategy

STIFFNESS = 3.0
"""Above a decoder's, since a step has more features and starts from a list that is tuned."""
RERANK_START = {EXPECTED_BLEU: 20.0, MARGIN: 0.3}
"""Minimum Bayes risk, leaning to the input's order. A tiny dev set changes it little."""

Lists = dict[str, list[NBest]]
"""Under each name, a list for each sentence."""


class StrategyTuner:
    """Runs strategies on lists that are already decoded, and fits each step as it comes to it."""

    def __init__(
        self, translator: Translator, pair: str, restarts: int, random: np.random.Generator
    ) -> None:
        self._translator = translator
        self._pair = pair
        self._search = Search(STIFFNESS, restarts)
        self._random = random

    def tune(
        self, plan: Strategy, decoded: Lists, whole: Judge, fitting: Judge
    ) -> tuple[Strategy, list[NBest]]:
        """The tuned strategy, and its answers for `whole`, whose first sentences are `fitting`."""
        lists, steps = dict(decoded), []
        answers = lists[plan.decodings[0].system]
        for step in plan.steps:
            items = [
                Candidates(sentence, {name: lists[name][index] for name in step.inputs})
                for index, sentence in enumerate(whole.sentences)
            ]
            options = step if step.weights else replace(step, keep=None)
            answers = self._translator.call(STEP_STAGES[step.service], self._pair, options, items)
            if not step.weights:
                step = self._fit(step, answers[: len(fitting.sentences)], fitting)
                answers = [one.ranked(step.weights, step.keep) for one in answers]
            lists[step.output] = answers
            steps.append(step)
        return replace(plan, steps=tuple(steps)), answers

    def _fit(self, step: Step, lists: Sequence[NBest], judge: Judge) -> Step:
        start = METHODS[step.method].untuned if step.service == "combiner" else RERANK_START
        sample = Sample.of(lists, judge.statistics(lists, lists))
        found = fit_weights(sample, lists[0].names, start, self._search, self._random)
        return replace(step, weights=found)


def cheapest_of_best(scores: Mapping[str, float], sentences: int) -> str:
    """The first to tie with the highest score. The fewer the sentences, the wider a tie."""
    tie = 2 / sqrt(max(sentences, 1))
    return next(name for name, score in scores.items() if score >= max(scores.values()) - tie)
