"""How often an experiment names a winner, in seeded simulations through the report's statistics.

python -m benchmarks.verdicts
"""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from motet_gateway.experiments.statistics import ArmFeedback, compare, winner

_USERS_A_LOOK = 100
_MOST_RATINGS = 1000


class Scenario(NamedTuple):
    rates: Sequence[float]
    """Each arm's chance of a thumbs-up."""
    users: int
    """In all arms together."""
    heavy: bool
    """Whether users differ in taste and keep returning, a few of them hundreds of times."""
    weights: Sequence[float] | None = None


class Verdict(NamedTuple):
    arm: int
    users: int


def simulate(scenario: Scenario, seed: int) -> Verdict | None:
    """The first winner that someone sees who looks after every 100 new users."""
    random = np.random.default_rng(seed)
    count = scenario.users
    arms = random.choice(len(scenario.rates), count, p=scenario.weights)
    tastes = np.array(scenario.rates)[arms]
    raters = times = np.arange(count)  # a user's first rating is the clock's tick
    if scenario.heavy:
        tastes = random.beta(2 * tastes, 2 * (1 - tastes))
        returning = np.repeat(raters, np.minimum(random.zipf(2, count), _MOST_RATINGS) - 1)
        times = np.concatenate([times, returning + random.exponential(500, len(returning))])
        raters = np.concatenate([raters, returning])[np.argsort(times)]
        times = np.sort(times)
    ratings = np.column_stack([arms[raters], raters, random.random(len(raters)) < tastes[raters]])

    by_arm = [ArmFeedback() for _ in scenario.rates]
    by_name = {str(arm): each for arm, each in enumerate(by_arm)}
    looks = range(_USERS_A_LOOK, count + 1, _USERS_A_LOOK)
    for users, news in zip(looks, np.split(ratings, np.searchsorted(times, looks)), strict=False):
        for arm, user, rating in news.tolist():
            by_arm[arm].add(user, rating)
        if found := winner(compare(by_name)):
            return Verdict(int(found), users)
    return None


def verdicts(scenario: Scenario, runs: int) -> list[Verdict]:
    return [verdict for seed in range(runs) if (verdict := simulate(scenario, seed))]


SCENARIOS = {
    "60% and 60%, heavy users": Scenario((0.6, 0.6), 10_000, heavy=True),
    "60% and 60%, one rating each": Scenario((0.6, 0.6), 10_000, heavy=False),
    "95% and 95%, split 9 to 1": Scenario((0.95, 0.95), 10_000, False, (0.9, 0.1)),
    "60% and 65%, heavy users": Scenario((0.6, 0.65), 10_000, heavy=True),
    "60% and 65%, one rating each": Scenario((0.6, 0.65), 10_000, heavy=False),
}


def main(runs: int = 1000) -> None:
    for name, scenario in SCENARIOS.items():
        found = verdicts(scenario, runs)
        wins = [sum(verdict.arm == arm for verdict in found) for arm in range(len(scenario.rates))]
        users = median(verdict.users for verdict in found) if found else 0
        print(f"{name}: wins by arm {wins} in {runs:,} runs, at a median of {users:,.0f} users")


if __name__ == "__main__":
    main()
