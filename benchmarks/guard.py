"""How often, and how soon, an experiment drops an arm, in seeded simulations through its guard.

python -m benchmarks.guard
"""

from statistics import median
from typing import NamedTuple

import numpy as np

from motet_gateway.experiments.guard import ArmCounts, find_worse_arm

_MOST_REQUESTS = 1000


class Scenario(NamedTuple):
    rates: tuple[float, float]
    """The chance that a request gets a warning, in the arms a and b."""
    share: float
    """The share of users in arm b."""
    heavy: bool
    """Whether users differ in their chance and keep returning, a few of them hundreds of times."""
    users: int = 10_000


class Drop(NamedTuple):
    arm: str
    users: int
    """How many users arm b had by then."""


def simulate(scenario: Scenario, seed: int) -> Drop | None:
    """The first drop, with a test after every user who gets a first warning."""
    random, count = np.random.default_rng(seed), scenario.users
    arms = (random.random(count) < scenario.share).astype(int)
    chances, requests = np.array(scenario.rates)[arms], np.ones(count)
    if scenario.heavy:
        chances = np.maximum(random.beta(2 * chances, 2 * (1 - chances)), 1e-9)
        requests = np.minimum(random.zipf(2, count), _MOST_REQUESTS)
    first_warned = random.geometric(chances)
    # A user arrives at each tick of the clock, and returns every 50 ticks.
    times = np.arange(count) + 50 * (first_warned - 1)
    warned = np.flatnonzero((first_warned <= requests) & (times < count))
    arrived, affected = np.cumsum([1 - arms, arms], axis=1).T.tolist(), [0, 0]
    for user in warned[np.argsort(times[warned])]:
        affected[arms[user]] += 1
        counts = {
            name: ArmCounts(
                weight, arrived[times[user]][at], {"errors": 0, "warnings": affected[at]}
            )
            for at, (name, weight) in enumerate([("a", 1 - scenario.share), ("b", scenario.share)])
        }
        if worse := find_worse_arm(counts):
            return Drop(worse[0], counts["b"].units)
    return None


SCENARIOS = [
    Scenario((0.05, 0.05), 0.5, heavy=False),
    Scenario((0.05, 0.05), 0.5, heavy=True),
    Scenario((0.05, 0.05), 0.05, heavy=True),
    Scenario((0.05, 0.075), 0.05, heavy=False),
    Scenario((0.05, 0.15), 0.5, heavy=True),
    Scenario((0.05, 0.25), 0.05, heavy=True),
    Scenario((0.001, 0.999), 0.5, heavy=False),
    Scenario((0.001, 0.999), 0.05, heavy=False),
]


def main(runs: int = 500) -> None:
    for scenario in SCENARIOS:
        drops = [drop for seed in range(runs) if (drop := simulate(scenario, seed))]
        a, b = (sum(drop.arm == arm for drop in drops) for arm in "ab")
        users = median(drop.users for drop in drops) if drops else 0
        print(f"{scenario}: of {runs} runs, {a} dropped a and {b} b, at {users:.0f} users in b")


if __name__ == "__main__":
    main()
