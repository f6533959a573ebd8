"""Tunes a model: fits on half of dev, chooses `best` on the other half, and refits on all of it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from motet.corpus import Example
from motet.tuning.budget import BUDGETS
from motet.tuning.calibration import calibrate
from motet.tuning.custom_strategies import read_plans, store_plans, stored_plans
from motet.tuning.dev_set import DevSet, split_dev
from motet.tuning.engines import keep_engines
from motet.tuning.plans import candidates_for_best, fast_plan, plan_model
from motet.tuning.strategy_choice import fastest_unbeaten, prune_decoders
from motet.tuning.strategy_tuner import StrategyTuner, TunedStrategy
from motet.tuning.system_tuner import SystemTuner
from motet_gateway.translation.strategies import DEFAULT_STRATEGY
from motet_models.bundle import Bundle, Draft
from motet_models.optimize.bleu import corpus_bleu
from motet_models.optimize.optimizers import Optimizer
from motet_models.systems.registry import system_cards
from motet_shared.cards import ModelCard
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.strategy import Strategy

Report = Callable[[str], None]


def tune_model(
    draft: Draft,
    systems: Sequence[str],
    dev: Sequence[Example],
    effort: str,
    seed: int,
    progress: Report,
    *,
    shortest: bool = False,
    optimizer: Optimizer = "mert",
    strategies: Sequence[str] = (),
) -> None:
    """Tunes the systems, given fastest first, then the strategies, and writes the draft's card.

    BLEU's brevity penalty goes by the reference closest in length, or by the `shortest`.
    If `strategies` are named, no other combination is tuned, and `best` is the first of them.
    """
    budget, random = BUDGETS[effort]._replace(optimizer=optimizer), np.random.default_rng(seed)
    plans = plan_model(systems, effort, strategies)
    draft.describe(system_cards(systems), {})
    split = split_dev(draft, systems, dev, shortest, random)
    tuning_half, full = split
    tunable = [system for system, card in draft.card.systems.items() if card.tunable]
    tuners = {system: SystemTuner(draft, system, budget, *random.spawn(1)) for system in tunable}
    for system, tuner in tuners.items():
        tuner.validate(tuning_half)
        for number in range(1, budget.rounds + 1):
            lists = tuner.decode(tuning_half)
            progress(f"Tuning {system}, round {number}: BLEU {tuning_half.bleu(lists):.2f}")
            tuner.optimize(tuning_half, lists, is_last=number == budget.rounds)

    strategy_tuner = StrategyTuner(draft, full, tuning_half, budget, random)
    best = plans.get("best") or _choose_best(
        draft.card, candidates_for_best(plans, effort), strategy_tuner, split, progress
    )
    plans |= {"fast": fast_plan(draft.card), "best": best}

    for system, tuner in tuners.items():
        progress(f"Tuning {system} on all of dev")
        for number in range(1, budget.full_dev_rounds + 1):
            lists = tuner.decode(full) if number > 1 else strategy_tuner.decoded(tuner.decoding)
            tuner.optimize(full, lists, is_last=number == budget.full_dev_rounds)
    strategy_tuner = StrategyTuner(draft, full, full, budget, random)
    tuned = {}
    for name, plan in (plans | stored_plans(draft)).items():
        progress(f"Tuning {name} on all of dev")
        tuned[name] = strategy_tuner.tune(plan).strategy if plan.steps else plan
    draft.describe(draft.card.systems, tuned)
    calibrate(draft, dev)


def _choose_best(
    card: ModelCard, plans: dict[str, Strategy], tuner: StrategyTuner, dev: DevSet, progress: Report
) -> Strategy:
    statistics = {}
    for name, plan in plans.items():
        statistics[name] = dev.held_out(tuner.tune(plan).answers)
        progress(f"Trying {name}: held-out BLEU {corpus_bleu(statistics[name]):.2f}")
    best = fastest_unbeaten(statistics)
    smallest = prune_decoders(
        card, plans[best], lambda plan: dev.held_out_expected(tuner.tune(plan).answers)
    )
    members = ", ".join(decoding.system for decoding in smallest.decodings)
    progress(f"best is {best}, with {members}")
    return smallest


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
    """Publishes a new version, with the strategies of a TOML file added or else all tuned again."""
    if not (models / name).exists():
        with suppress(InputError):
            name = "-".join(parse_pair(name))  # any spelling of a pair names its default model
    with Draft.revise(models, name) as draft:
        card, effort = draft.card, draft.origin.recipe.get("effort", "default")
        if strategies is None:
            tune_model(
                draft,
                card.own_systems,
                dev,
                effort,
                seed,
                progress,
                shortest=shortest,
                optimizer=optimizer,
                strategies=draft.origin.recipe.get("strategies", ()),
            )
            keep_engines(draft, progress)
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
