"""The order of work: fit on half of dev, choose on the other half, then fit again on all of it."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from motet.corpus import Example
from motet.tuning.budget import BUDGETS
from motet.tuning.calibration import calibrate
from motet.tuning.choice import cheapest_of_best, fewest_decoders
from motet.tuning.defined import stored_plans
from motet.tuning.dev import DevSet, split_dev
from motet.tuning.plans import contenders, fast_plan, plan_model
from motet.tuning.strategy_tuner import StrategyTuner
from motet.tuning.system_tuner import SystemTuner
from motet_models.bundle import Draft
from motet_models.optimize.bleu import corpus_bleu
from motet_models.optimize.optimizers import Optimizer
from motet_models.systems.registry import system_cards
from motet_shared.cards import ModelCard
from motet_shared.strategy import Strategy

Report = Callable[[str], None]


def tune_model(
    draft: Draft,
    systems: Sequence[str],
    dev: Sequence[Example],
    preset: str,
    seed: int,
    progress: Report,
    *,
    shortest: bool = False,
    optimizer: Optimizer = "mert",
    strategies: Sequence[str] = (),
) -> None:
    """Tunes the systems, given cheapest first, then the strategies, and describes the draft.

    BLEU's brevity penalty goes by the reference closest in length, or by the `shortest`.
    If `strategies` are named, no other combination is tuned, and `best` is the first of them.
    """
    budget, random = BUDGETS[preset]._replace(optimizer=optimizer), np.random.default_rng(seed)
    plans = plan_model(systems, preset, strategies)
    draft.describe(system_cards(systems), {})
    split = split_dev(draft, systems, dev, shortest, random)
    fitting, whole = split
    tunable = [system for system, card in draft.card.systems.items() if card.tunable]
    tuners = {system: SystemTuner(draft, system, budget, *random.spawn(1)) for system in tunable}
    for system, tuner in tuners.items():
        tuner.probe(fitting)
        for number in range(1, budget.rounds + 1):
            lists = tuner.decode(fitting)
            progress(f"Tuning {system}, round {number}: BLEU {fitting.bleu(lists):.2f}")
            tuner.learn(fitting, lists, is_last=number == budget.rounds)

    steps = StrategyTuner(draft, whole, fitting, budget, random)
    best = plans.get("best") or _choose(
        draft.card, contenders(plans, preset), steps, split, progress
    )
    plans |= {"fast": fast_plan(draft.card), "best": best}

    for system, tuner in tuners.items():
        progress(f"Tuning {system} on all of dev")
        for number in range(1, budget.more_rounds + 1):
            lists = tuner.decode(whole) if number > 1 else steps.decoded(tuner.decoding)
            tuner.learn(whole, lists, is_last=number == budget.more_rounds)
    steps = StrategyTuner(draft, whole, whole, budget, random)
    tuned = {}
    for name, plan in (plans | stored_plans(draft)).items():
        progress(f"Tuning {name} on all of dev")
        tuned[name] = steps.tune(plan).strategy
    draft.describe(draft.card.systems, tuned)
    calibrate(draft, dev)


def _choose(
    card: ModelCard,
    plans: Mapping[str, Strategy],
    steps: StrategyTuner,
    dev: DevSet,
    progress: Report,
) -> Strategy:
    statistics = {}
    for name, plan in plans.items():
        statistics[name] = dev.held_out(steps.tune(plan).answers)
        progress(f"Trying {name}: held-out BLEU {corpus_bleu(statistics[name]):.2f}")
    best = cheapest_of_best(statistics)
    smallest = fewest_decoders(
        card, plans[best], lambda plan: dev.held_out_expected(steps.tune(plan).answers)
    )
    members = ", ".join(decoding.system for decoding in smallest.decodings)
    progress(f"best is {best}, with {members}")
    return smallest
