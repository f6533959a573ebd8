"""The order of work: fit on half of dev, choose on the other half, then fit again on all of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from motet.corpus import Example
from motet.translator import Translator
from motet.tuning.dev import split_dev
from motet.tuning.plans import plan_strategies
from motet.tuning.strategies import StrategyTuner, cheapest_of_best
from motet.tuning.systems import SystemTuner
from motet_models.bundle import Draft
from motet_shared.strategy import Decoding


class Effort(NamedTuple):
    rounds: int
    """Of decoding and optimising on the fitting half."""
    more_rounds: int
    """On all of dev, after the one whose lists the choice is made on."""
    nbest: int
    restarts: int


EFFORTS = {
    "quick": Effort(rounds=3, more_rounds=0, nbest=100, restarts=2),
    "default": Effort(rounds=4, more_rounds=1, nbest=100, restarts=4),
    "full": Effort(rounds=6, more_rounds=2, nbest=200, restarts=8),
}


def tune_model(
    draft: Draft,
    systems: Sequence[str],
    dev: Sequence[Example],
    preset: str,
    seed: int,
    progress: Callable[[str], None],
) -> None:
    """Tunes the systems, given cheapest first, then the strategies, and describes the draft."""
    effort, pair, random = EFFORTS[preset], draft.card.pair, np.random.default_rng(seed)
    draft.describe(systems, {})
    decodings = [Decoding(system, effort.nbest) for system in systems]
    tuners = {each.system: SystemTuner(draft, each, *random.spawn(1)) for each in decodings}
    plans = plan_strategies(decodings, preset)

    with Translator(draft) as translator:
        fitting, held_out, whole = split_dev(translator, pair, dev, random)
        for system, tuner in tuners.items():
            for number in range(1, effort.rounds + 1):
                lists = tuner.decode(fitting)
                progress(f"Tuning {system}, round {number}: BLEU {fitting.bleu(lists):.2f}")
                tuner.learn(fitting, lists, effort.restarts if number == effort.rounds else 0)

        decoded = {system: tuner.decode(whole) for system, tuner in tuners.items()}
        strategy_tuner = StrategyTuner(translator, pair, effort.restarts, random)
        scores = {}
        for name, plan in plans.items():
            _, answers = strategy_tuner.tune(plan, decoded, whole, fitting)
            scores[name] = held_out.bleu(answers[len(fitting.sentences) :])
            progress(f"Trying {name}: held-out BLEU {scores[name]:.2f}")
        fast = cheapest_of_best({name: scores[name] for name in systems}, len(held_out.sentences))
        best = cheapest_of_best(scores, len(held_out.sentences))

        for system, tuner in tuners.items():
            progress(f"Tuning {system} on all of dev")
            for _ in range(effort.more_rounds + 1):
                tuner.learn(whole, decoded[system], effort.restarts)
                decoded[system] = tuner.decode(whole)
        progress(f"Tuning the strategies on all of dev: fast is {fast}, and best is {best}")
        strategies = {
            name: strategy_tuner.tune(plan, decoded, whole, whole)[0]
            for name, plan in plans.items()
        }
    draft.describe(systems, {**strategies, "fast": strategies[fast], "best": strategies[best]})
