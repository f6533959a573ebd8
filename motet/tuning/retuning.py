"""Tunes a published model again, without retraining, and publishes it as a new version."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from motet.corpus import Example
from motet.tuning.budget import BUDGETS
from motet.tuning.calibration import calibrate
from motet.tuning.custom_strategies import read_plans, store_plans
from motet.tuning.dev_set import split_dev
from motet.tuning.model import Report, tune_model
from motet.tuning.strategy_tuner import StrategyTuner, TunedStrategy
from motet_gateway.translation.strategies import DEFAULT_STRATEGY
from motet_models.bundle import Bundle, Draft
from motet_models.optimize.optimizers import Optimizer
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.strategy import Strategy


def retune(
    models: Path,
    name: str,
    dev: Sequence[Example],
    *,
    strategies: Path | None = None,
    shortest: bool = False,
    optimizer: Optimizer = "mert",
    seed: int = 0,
    progress: Report = lambda _: None,
) -> Bundle:
    """Adds and tunes the strategies of a TOML file or, without one, tunes the whole model."""
    if not (models / name).exists():
        with suppress(InputError):
            name = "-".join(parse_pair(name))  # any spelling of a pair names its default model
    with Draft.revise(models, name) as draft:
        card, effort = draft.card, draft.origin.recipe.get("effort", "default")
        if strategies is None:
            tune_model(
                draft,
                list(card.systems),
                dev,
                effort,
                seed,
                progress,
                shortest=shortest,
                optimizer=optimizer,
                strategies=draft.origin.recipe.get("strategies", ()),
            )
        else:
            plans, random = read_plans(strategies, card), np.random.default_rng(seed)
            systems = [decoding.system for plan in plans.values() for decoding in plan.decodings]
            full = split_dev(draft, systems, dev, shortest, random).full
            budget = BUDGETS[effort]._replace(optimizer=optimizer)
            tuner = StrategyTuner(draft, full, full, budget, random)
            for strategy, plan in plans.items():
                tuned = tuner.tune(plan)
                _check_features(strategy, plan, tuned)
                progress(f"Tuned {strategy}: BLEU {full.bleu(tuned.answers):.2f} on the dev set")
                draft.describe(card.systems, draft.card.strategies | {strategy: tuned.strategy})
            store_plans(draft, plans)
            if DEFAULT_STRATEGY in plans:
                calibrate(draft, dev)
        return draft.publish()


def _check_features(name: str, plan: Strategy, tuned: TunedStrategy) -> None:
    """Refuses a weight for a feature that its step lacks, which shows only once it has run."""
    for step in plan.steps:
        features = tuned.lists[step.output][0].names
        for feature, weight in step.weights.items():
            if weight and feature not in features:
                raise InputError(
                    f"strategy {name!r}: the {step.method} step has no feature {feature!r} in "
                    "this model: correct its name, or leave the weights out to have them tuned"
                )
