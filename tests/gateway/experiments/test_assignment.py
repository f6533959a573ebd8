from collections import Counter

import pytest

from motet_gateway.experiments.assignment import ArmAssigner
from motet_gateway.experiments.schema import Arm, Experiment, Plan

USERS = [f"user {number}" for number in range(10_000)]


def arms(users, traffic=1.0, salt="salt"):
    plan = Plan({"a": Arm("x", 1), "s": Arm("y", shadow=True), "b": Arm("z", 3)}, traffic=traffic)
    assigner = ArmAssigner(Experiment("trial", plan, salt, 0.0))
    return [unit and unit.arm for unit in map(assigner.assign, users)]


@pytest.mark.parametrize("users", [USERS, [None] * 10_000, [""] * 10_000])
def test_units_follow_the_weights_and_the_share(users):
    counts = Counter(arms(users, traffic=0.4))
    assert counts == pytest.approx({None: 6000, "a": 1000, "b": 3000}, abs=300)


def test_raising_the_share_moves_nobody():
    before, after = arms(USERS, traffic=0.2), arms(USERS, traffic=0.7)
    assert all(old in (None, new) for old, new in zip(before, after, strict=True))


def test_experiments_split_independently():
    both = Counter(zip(arms(USERS), arms(USERS, salt="pepper"), strict=True))
    assert both["a", "a"] == pytest.approx(625, abs=100)


def test_assignment_does_not_change_between_releases():
    assert "".join(arms(USERS[:24])) == "bbbbaabababbabbbbbbbbbbb"


def test_dropping_an_arm_moves_only_its_own_users():
    plan = Plan({"a": Arm("x", 1), "b": Arm("y", 4), "c": Arm("z", 3)})
    before, after = (
        ArmAssigner(Experiment("trial", plan, "salt", 0.0, dropped=dropped))
        for dropped in ({}, {"b": "errors"})
    )
    moves = Counter(before.assign(user).arm + after.assign(user).arm for user in USERS)
    assert moves == pytest.approx({"aa": 1250, "cc": 3750, "ba": 1250, "bc": 3750}, abs=200)
