import numpy as np
import pytest

from motet_gateway.experiments.records import Ballot, Score, Tally
from motet_gateway.experiments.report import Votes, make_report
from motet_gateway.experiments.schema import Arm, Experiment, Plan
from motet_gateway.translation.pipeline import PipelineOutput
from motet_shared.documents import FinishedText

EXPERIMENT = Experiment("trial", Plan({"a": Arm("fast"), "b": Arm("best")}), "salt", 0.0)


def scores(users, a, b):
    return [
        Score(float(user), arm, f"{arm}{user}", float(user % 10 < 10 * rate))
        for arm, rate in (("a", a), ("b", b))
        for user in range(users)
    ]


def test_an_experiment_without_traffic_has_no_figures():
    report = make_report(EXPERIMENT, {"a": 0, "b": 0}, [], [])
    arm = report.arms["a"]
    assert (arm.requests, arm.latency_ms, arm.error_rate, arm.mean_feedback) == (0, *[None] * 3)
    assert report.verdict.startswith("Not enough data yet")


def test_gateways_tallies_add_up():
    seconds = np.random.default_rng(0).lognormal(-5, 1, 2000)
    tallies = [Tally("a", requests=1050, errors=50, anonymous=7) for _ in range(2)]
    for index, each in enumerate(seconds):
        answer = PipelineOutput([FinishedText("")], ["combiner"] * (index < 21))
        tallies[index % 2].answered(each, answer)
    arm = make_report(EXPERIMENT, {"a": 5, "b": 0}, tallies, []).arms["a"]
    assert (arm.requests, arm.anonymous, arm.users) == (2100, 14, 5)
    assert (arm.error_rate, arm.degraded_rate) == (100 / 2100, 0.01)
    expected = 1000 * np.percentile(seconds, [50, 95, 99], method="inverted_cdf")
    latency = arm.latency_ms
    assert [latency.p50, latency.p95, latency.p99] == pytest.approx(expected, rel=0.021)


def test_the_verdict_names_the_better_arm_and_history_leads_up_to_it():
    report = make_report(EXPERIMENT, {"a": 500, "b": 500}, [], scores(500, 0.8, 0.5))
    assert (report.winner, report.verdict) == ("a", "Arm a (fast) is better than b (best).")
    assert report.intervals[0].difference == pytest.approx(-0.3)
    assert (report.history[-1].users, report.history[-1].intervals) == (1000, report.intervals)
    assert report.history[0].intervals[0].high > 0


def test_a_close_race_has_no_winner():
    report = make_report(EXPERIMENT, {"a": 50, "b": 50}, [], scores(50, 0.5, 0.6))
    assert report.winner is None
    assert report.verdict.startswith("Not enough data yet")


def test_a_lopsided_split_withholds_the_verdict():
    report = make_report(EXPERIMENT, {"a": 500, "b": 620}, [], scores(500, 0.8, 0.5))
    assert (report.sample_ratio.alarm, report.winner) == (True, None)
    assert "not split as the weights say" in report.verdict
    assert not make_report(EXPERIMENT, {"a": 500, "b": 600}, [], []).sample_ratio.alarm


def test_votes_are_counted_by_pair():
    ballots = [Ballot(("a", "b"), winner) for winner in ("b", "b", None)]
    report = make_report(EXPERIMENT, {"a": 0, "b": 0}, [], [], ballots)
    assert report.votes == [Votes(wins={"a": 0, "b": 2}, ties=1)]
