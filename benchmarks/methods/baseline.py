"""Trains variants of a small model, and scores them on pairs held out of its corpus."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.small_models import HELD_OUT, TRAINING_PAIRS, TUNING_PAIRS
from motet.corpus import Example
from motet.training.context import TrainingContext
from motet.training.inputs import AuxiliaryData, TrainingInputs
from motet.training.pipeline import TrainingPipeline
from motet.training.recipe import Recipe, read_options, recipe_for
from motet.training.selection import PairFilter, hold_out
from motet.training.system_choice import choose_systems
from motet.translator import call_stage
from motet.tuning.budget import BUDGETS
from motet.tuning.dev_set import split_dev
from motet.tuning.strategy_runner import StrategyRunner
from motet.tuning.strategy_tuner import StrategyTuner
from motet.tuning.system_tuner import SystemTuner
from motet_models.bundle import Draft
from motet_models.search.storage import set_weights, system_settings
from motet_models.systems.registry import system_cards
from motet_shared.nbest import Weights
from motet_shared.strategy import Decoding, Strategy

FIRST_ROUNDS, FURTHER_ROUNDS = 4, 2
BASELINE = ("decoders=phrase", "dictionary=false")
"""What it changes in the `quick` preset."""


class Variant:
    """A trained model, whose systems have yet to be tuned."""

    def __init__(
        self, draft: Draft, recipe: Recipe, dev: Sequence[Example], test: Sequence[Example]
    ) -> None:
        self.systems, self._draft = [*draft.card.systems], draft
        self._random = np.random.default_rng(0)
        self._budget = BUDGETS["quick"]._replace(optimizer=recipe.optimizer)
        self._dev, self._test = (
            split_dev(draft, self.systems, examples, False, self._random).full
            for examples in (dev, test)
        )
        self._tuner = StrategyTuner(draft, self._dev, self._dev, BUDGETS["default"], self._random)
        self._runner = StrategyRunner(
            draft.card, self._test.sentences, lambda *call: (call_stage(draft, *call), None)
        )

    def tune(self, system: str, start: Weights, uses_optimizer: bool = False) -> Weights:
        """Keeps the weights to `start` from, unless the system has a feature that they lack."""
        set_weights(self._draft, system, start)
        tuner = SystemTuner(self._draft, system, self._budget, self._random)
        if not start.keys() >= set(tuner.decode(self._dev.head(1))[0].names):
            tuner.validate(self._dev)
            for left in reversed(range(FURTHER_ROUNDS if start else FIRST_ROUNDS)):
                tuner.optimize(self._dev, tuner.decode(self._dev), uses_optimizer and not left)
        return system_settings(self._draft, system).weights

    def bleu(self, plan: Strategy | str) -> float:
        """That of a system, or of a strategy once its steps are tuned."""
        if isinstance(plan, str):
            strategy = Strategy((Decoding(plan),))
        else:
            strategy = self._tuner.tune(plan).strategy
        *_, (answers, _) = self._runner.run(strategy).values()
        return self._test.bleu(answers)


class Baseline:
    def __init__(self, pair: str, corpus: Sequence[Example], dev: Sequence[Example]) -> None:
        [corpus], self._test = hold_out(PairFilter().corpora([corpus]), HELD_OUT, seed=0)
        corpus, dev = (
            random.Random(0).sample(examples, min(most, len(examples)))
            for examples, most in ((corpus, TRAINING_PAIRS), (dev, TUNING_PAIRS))
        )
        self._pair, self._inputs = pair, TrainingInputs([corpus], dev, {}, AuxiliaryData())

    @contextmanager
    def variant(
        self, options: Sequence[str], extras: AuxiliaryData | None = None
    ) -> Iterator[Variant]:
        recipe = recipe_for("quick", read_options(None, [*BASELINE, *options]))
        systems = choose_systems(recipe.decoders, self._pair, {}, None)
        inputs = replace(self._inputs, extras=extras or AuxiliaryData())
        if recipe.fold_dev:
            inputs = replace(inputs, corpora=[[*inputs.corpora[0], *inputs.dev]])
        with (
            tempfile.TemporaryDirectory() as folder,
            Draft.begin(Path(folder), self._pair) as draft,
        ):
            context = TrainingContext(draft, inputs, recipe, systems)
            for stage in TrainingPipeline(context).corpus_stages():
                stage.run()
            draft.describe(system_cards(systems), {})
            yield Variant(draft, recipe, inputs.dev, self._test)
