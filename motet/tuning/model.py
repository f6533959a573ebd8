"""Tunes a model: fits on half of dev, chooses `best` on the other half, and refits on all of it."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from motet.corpus import Example
from motet.publishing import publish_checked
from motet.tuning.budget import BUDGETS
from motet.tuning.calibration import calibrate
from motet.tuning.custom_strategies import read_plans, store_plans, stored_plans
from motet.tuning.dev_set import DevSet, split_dev
from motet.tuning.kept_strategies import complete_strategies
from motet.tuning.plans import SCORED_POOL, candidates_for_best, fast_plan, plan_model
from motet.tuning.strategy_choice import fastest_unbeaten, select_members
from motet.tuning.strategy_tuner import StrategyTuner, TunedStrategy
from motet.tuning.system_tuner import SystemTuner
from motet_gateway.translation.strategies import DEFAULT_STRATEGY, answer_names, own_best
from motet_models.bundle import Bundle, Draft
from motet_models.optimize.bleu import corpus_bleu
from motet_models.optimize.optimizers import Optimizer
from motet_models.rescore.features import FeatureSet
from motet_models.systems.registry import system_cards
from motet_shared.cards import ModelCard
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.strategy import Strategy

log = logging.getLogger("motet.training")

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
    rescoring: FeatureSet = "all",
    selects_members: bool = True,
    in_use: Collection[str] = (),
    tuned_before: ModelCard | None = None,
) -> None:
    """Tunes the systems, given fastest first, then the strategies, and writes the draft's card.

    BLEU's brevity penalty goes by the reference closest in length, or by the `shortest`.
    `plan_model` says what the `strategies` that are named, or `in_use`, change.
    Unless it `selects_members` or a strategy is named, `best` is the pool of all systems.
    If the weights are those of a model `tuned_before` on much the same data, its choice of `best`
    stands, and each system takes one round on all of dev.
    """
    budget, random = BUDGETS[effort]._replace(optimizer=optimizer), np.random.default_rng(seed)
    plans = plan_model(systems, effort, strategies, rescoring, in_use)
    if tuned_before:
        budget = budget._replace(rounds=0, full_dev_rounds=1)
        plans = _with_earlier_best(plans, tuned_before)
    if not selects_members and DEFAULT_STRATEGY not in plans:
        plans[DEFAULT_STRATEGY] = plans.get(SCORED_POOL, plans["pool"])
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
    tuned, defined = {}, stored_plans(draft)
    for name, plan in (plans | defined).items():
        progress(f"Tuning {name} on all of dev")
        result = strategy_tuner.tune(plan) if plan.steps else TunedStrategy(plan, {})
        tuned[name] = result.strategy
        for problem in _unknown_features(name, plan, result) if name in defined else ():
            log.warning("Your %s, so its weight counts for nothing.", problem)
    draft.describe(draft.card.systems, tuned)
    calibrate(draft, dev)


def _with_earlier_best(plans: dict[str, Strategy], earlier: ModelCard) -> dict[str, Strategy]:
    """The same combination of the same systems, if that is among the plans."""
    chosen = own_best(earlier)
    if DEFAULT_STRATEGY in plans or not (best := plans.get(answer_names(chosen)[0])):
        return plans
    best = best.only(chosen.systems)
    return plans | {DEFAULT_STRATEGY: best} if best.decodings else plans


def _choose_best(
    card: ModelCard, plans: dict[str, Strategy], tuner: StrategyTuner, dev: DevSet, progress: Report
) -> Strategy:
    statistics = {}
    for name, plan in plans.items():
        statistics[name] = dev.held_out(tuner.tune(plan).answers)
        progress(f"Trying {name}: held-out BLEU {corpus_bleu(statistics[name]):.2f}")
    best = fastest_unbeaten(statistics)
    smallest = select_members(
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
    note: Report | None = None,
) -> Bundle:
    """Publishes a new version, with the strategies of a TOML file added or else all tuned again.

    One that is clearly worse is kept, but not served. A `note` gets the results in place of
    `progress`.
    """
    if not (models / name).exists():
        with suppress(InputError):
            name = "-".join(parse_pair(name))  # any spelling of a pair names its default model
    in_use, note = Bundle.open(models / name), note or progress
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
                rescoring=draft.origin.recipe.get("rescoring", "all"),
                selects_members=draft.origin.recipe.get("select-members", True),
                in_use=card.strategies,
            )
            complete_strategies(draft, [in_use], note)
        else:
            plans, random = read_plans(strategies, card), np.random.default_rng(seed)
            systems = [decoding.system for plan in plans.values() for decoding in plan.decodings]
            full = split_dev(draft, systems, dev, shortest, random).full
            budget = BUDGETS[effort]._replace(optimizer=optimizer)
            tuner = StrategyTuner(draft, full, full, budget, random)
            for strategy, plan in plans.items():
                tuned = tuner.tune(plan)
                for problem in _unknown_features(strategy, plan, tuned):
                    raise InputError(
                        f"{problem}: correct its name, or leave the weights out to have them tuned"
                    )
                progress(f"Tuned {strategy}: BLEU {full.bleu(tuned.answers):.2f} on the dev set")
                draft.describe(card.systems, draft.card.strategies | {strategy: tuned.strategy})
            store_plans(draft, plans)
            if DEFAULT_STRATEGY in plans:
                calibrate(draft, dev)
        # If only other strategies were added, both versions have the same `best`.
        is_same = draft.card.strategies.get(DEFAULT_STRATEGY) == card.strategies.get(
            DEFAULT_STRATEGY
        )
        return publish_checked(draft, None if strategies and is_same else in_use, note, dev)


def _unknown_features(name: str, plan: Strategy, tuned: TunedStrategy) -> Iterator[str]:
    """The weights for features that their steps lack, which shows only once those have run."""
    for step in plan.steps:
        features = tuned.lists[step.output][0].names
        for feature, weight in step.weights.items():
            if weight and feature not in features:
                yield (
                    f"strategy {name!r}: the {step.method} step has no feature {feature!r} in "
                    "this model"
                )
