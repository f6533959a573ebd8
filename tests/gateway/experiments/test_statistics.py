import random
from math import exp, pi, sqrt

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import chisquare

from benchmarks.verdicts import Scenario, verdicts
from motet_gateway.experiments.statistics import ArmFeedback, beaten, compare, sample_ratio, winner


def opinions(ups, users):
    arm = ArmFeedback()
    for user in range(users):
        arm.add(user, user < ups)
    return arm


def test_equal_arms_seldom_have_a_winner():
    assert len(verdicts(Scenario((0.6, 0.6), 2_000, heavy=True), runs=1000)) <= 50


def test_a_rise_of_five_points_is_found_by_5000_users_an_arm():
    found = verdicts(Scenario((0.6, 0.65), 10_000, heavy=False), runs=200)
    assert sum(verdict.arm == 1 for verdict in found) >= 160


def test_a_user_counts_once_by_their_mean():
    generator = random.Random(0)
    scores = {user: [generator.random() for _ in range(1 + user**3)] for user in range(8)}
    arm = ArmFeedback()
    for user, own in scores.items():
        for score in own:
            arm.add(user, score)
    means = [np.mean(own) for own in scores.values()]
    assert (arm.users, arm.mean) == (8, pytest.approx(np.mean(means)))
    assert arm.squared_deviations == pytest.approx(8 * np.var(means) + 0.25)


def test_the_edge_is_where_the_mixture_martingale_reaches_twenty():
    users = 2000
    [interval] = compare({"a": opinions(1000, users), "b": opinions(1000, users)})
    total = users * interval.high / sqrt(0.5)  # of standardised differences, at the edge

    def weighted(bet):
        return exp(bet * total - users * bet**2 / 2 - 60 * bet**2 / 2) * sqrt(60 / (2 * pi))

    assert quad(weighted, -1, 1, points=[0.07])[0] == pytest.approx(20, rel=0.01)


def test_more_arms_widen_each_interval():
    arm = opinions(500, 1000)
    [two] = compare({"a": arm, "b": arm})
    three = compare({"a": arm, "b": arm, "c": arm})
    assert [(each.arm, each.against) for each in three] == [("b", "a"), ("c", "a"), ("c", "b")]
    assert all(each.high > two.high for each in three)


def test_a_winner_beats_every_other_arm():
    poor, good, best = opinions(300, 1000), opinions(600, 1000), opinions(900, 1000)
    assert winner(compare({"a": good, "b": best, "c": poor})) == "b"
    tied = compare({"a": good, "b": good, "c": poor})
    assert (winner(tied), beaten(tied)) == (None, {"c"})


def test_few_users_prove_nothing():
    assert compare({"a": ArmFeedback(), "b": opinions(5, 5)})[0].difference is None
    assert winner(compare({"a": opinions(0, 9), "b": opinions(9, 9)})) is None
    assert winner(compare({"a": opinions(4250, 5000), "b": opinions(30, 30)})) is None
    assert winner(compare({"a": opinions(0, 20), "b": opinions(20, 20)})) == "b"


def test_the_sample_ratio_is_a_chi_square_test():
    expected = chisquare([130, 270, 600], [100, 300, 600]).pvalue
    assert sample_ratio([130, 270, 600], [1, 3, 6]) == pytest.approx(expected)
    assert sample_ratio([1, 0], [1, 10_000]) is None
