"""`motet experiment`. tests/manual also runs the manual's walk-through of it."""

import pytest

from motet.experiments import parse_arms, show_listing
from motet_gateway.experiments.listing import InForce, Listing, find_standing
from motet_gateway.experiments.schema import Arm, Experiment, Plan
from motet_shared.errors import InputError


def test_the_list_says_where_a_promotion_is_in_force():
    plan = Plan({"duet": Arm(strategy="duet"), "best": Arm(strategy="best")})
    trial = Experiment("trial", plan, "salt", started=1.0, stopped=2.0, promoted="duet")
    own = InForce(model="m@1", strategy="duet", strategy_from="trial")
    later = InForce(model="m@1", strategy="best", strategy_from="later")

    def listed(in_force):
        fields = {"defaults": {}, "models": {}, "verdicts": {}}
        promotions = {"trial": find_standing(trial, in_force)}
        return show_listing(Listing(experiments=[trial], promotions=promotions, **fields))

    assert "duet promoted, in force on zh-en\n" in listed({"zh-en": own})
    lost = "zh-en uses best (promoted in later)\n"
    assert f"duet promoted, but not in force: {lost}" in listed({"zh-en": later})
    assert f"in force on en-zh, but {lost}" in listed({"zh-en": later, "en-zh": own})


@pytest.mark.parametrize("traffic", [0, 1.5, float("nan")])
def test_a_bad_share_is_refused_in_plain_words(traffic):
    with pytest.raises(InputError, match="the traffic share must be above 0 and at most 1"):
        Plan({"a": Arm("fast"), "b": Arm("best")}, traffic=traffic)


def test_arms_are_named_or_go_by_their_strategy():
    assert parse_arms(["fast", "b=phrase@pinyin:2.5"], ["c=pool"]) == {
        "fast": {"strategy": "fast", "weight": 1, "shadow": False},
        "b": {"strategy": "phrase@pinyin", "weight": 2.5, "shadow": False},
        "c": {"strategy": "pool", "weight": 1, "shadow": True},
    }


def test_an_arm_is_a_model_a_version_or_a_models_strategy():
    arms = parse_arms(["hotel:19", "b=hotel@1f", "hotel/phrase@pinyin"], [], ["hotel"])
    assert {name: (arm.get("model"), arm.get("strategy")) for name, arm in arms.items()} == {
        "hotel": ("hotel", None),
        "b": ("hotel@1f", None),
        "hotel+phrase@pinyin": ("hotel", "phrase@pinyin"),
    }


@pytest.mark.parametrize("arms", [["fast", "fast"], ["a=fast:half"]])
def test_bad_arms_are_refused(arms):
    with pytest.raises(InputError):
        parse_arms(arms, [])
