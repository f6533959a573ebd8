import numpy as np
import pytest

from motet.tuning.strategy_choice import fastest_unbeaten, select_members
from motet_shared.strategy import Decoding, Step, Strategy
from tests.cards import model_card

TOTALS = np.array([10, 9, 8, 7])


def rows(precision, count=1000, seed=0):
    """Statistics of sentences of ten words, whose n-grams match by chance."""
    matches = np.random.default_rng(seed).binomial(TOTALS, precision, (count, 4))
    return np.column_stack((np.full((count, 2), 10), matches, [TOTALS] * count)).astype(np.float32)


@pytest.mark.parametrize(("better", "chosen"), [(1, "fast"), (40, "slow")])
def test_a_slower_strategy_needs_a_probable_lead(better, chosen):
    statistics = {"bad": rows(0.2), "fast": rows(0.3), "slow": rows(0.3, seed=1)}
    statistics["slow"][:, 2:6] = np.roll(statistics["fast"][:, 2:6], 1, axis=0)
    statistics["slow"][:better, 2:6] += 1
    assert fastest_unbeaten(statistics) == chosen


@pytest.mark.parametrize(("count", "chosen"), [(0, "fast"), (1000, "slow")])
def test_without_held_out_examples_the_fastest_stands(count, chosen):
    statistics = {"fast": rows(0.3)[:count], "slow": rows(0.4)[:count]}
    assert fastest_unbeaten(statistics) == chosen


def test_decoders_that_add_nothing_are_left_out_with_their_steps():
    steps = (
        Step("rescorer", "rerank", ("c",), "c-rescored"),
        Step("combiner", "pool", ("a", "b", "c-rescored", "d"), "pool"),
    )
    worth = {"a": 0.2, "b": 0.0, "c": 0.0, "d": 0.1}
    smallest = select_members(
        model_card(worth),
        Strategy(tuple(map(Decoding, worth)), steps),
        lambda plan: rows(sum(worth[each.system] for each in plan.decodings)),
    )
    pool = Step("combiner", "pool", ("a", "d"), "pool")
    assert smallest == Strategy((Decoding("a"), Decoding("d")), (pool,))


def test_of_two_systems_that_know_the_same_only_the_better_is_selected():
    knows = {"a": {1, 2}, "b": {3, 4}, "c": {3, 4, 5}, "d": {6}, "e": {1}}
    tried = []

    def measure(plan):
        tried.append("".join(sorted(plan.systems)))
        return rows(0.1 * len(set().union(*map(knows.get, plan.systems))))

    plan = Strategy(tuple(map(Decoding, knows)), (Step("combiner", "pool", (*knows,), "pool"),))
    assert select_members(model_card(knows), plan, measure).systems == {"a", "c", "d"}
    assert tried == ["ab", "a", "ac", "ad", "ae", "abc", "acd"]
