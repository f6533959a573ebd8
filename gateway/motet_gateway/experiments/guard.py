"""Finds an arm whose errors or warnings are clearly worse than another's.

A unit counts once, when it first meets a fault. Units are assigned at random, so if two arms are
alike, each newly affected unit is in one or the other as their weights say, whatever users send.
A mixture sequential probability ratio test of that split holds however often it is run.
"""

from collections.abc import Mapping
from itertools import permutations, product
from math import exp, log
from typing import NamedTuple

import msgspec

from motet_gateway.experiments.records import FAULTS, Fault, Tables, Tally
from motet_gateway.experiments.schema import Experiment
from motet_gateway.store import Store

FALSE_ALARM_RATE = 0.01
"""The most that one experiment risks dropping an arm that is within the tolerated ratio."""

TOLERATED_RATIO = 1.5
MIN_AFFECTED_SHARE = 0.01

_WORSE_RATIOS = (2.5, 5.0, 20.0, 1000.0)  # the alternatives, which are mixed evenly


class ArmCounts(NamedTuple):
    weight: float
    units: int
    affected: Mapping[Fault, int]
    """How many of the units have met each kind of fault."""


def find_worse_arm(arms: Mapping[str, ArmCounts]) -> tuple[str, str] | None:
    """An arm to drop, and the reason. The tests share the false alarms by Bonferroni's rule."""
    tests = list(product(FAULTS, permutations(arms, 2)))
    for fault, (name, other_name) in tests:
        arm, other = arms[name], arms[other_name]
        ours, theirs = arm.affected[fault], other.affected[fault]
        evidence = _log_likelihood_ratio(ours, theirs, arm.weight / other.weight)
        if (
            evidence >= log(len(tests) / FALSE_ALARM_RATE)
            and ours >= MIN_AFFECTED_SHARE * arm.units
        ):
            return name, (
                f"{ours:,} of its {arm.units:,} users got {fault}, "
                f"against {theirs:,} of {other.units:,} in arm {other_name}"
            )
    return None


def _log_likelihood_ratio(ours: int, theirs: int, odds: float) -> float:
    """Of a worse ratio of fault rates against the tolerated one. `odds` is that of the weights."""

    def log_likelihood(ratio: float) -> float:
        return ours * log(ratio) - (ours + theirs) * log(1 + ratio * odds)

    gains = [log_likelihood(ratio) - log_likelihood(TOLERATED_RATIO) for ratio in _WORSE_RATIOS]
    largest = max(gains)
    return largest + log(sum(exp(gain - largest) for gain in gains) / len(gains))


async def read_counts(store: Store, experiment: Experiment) -> dict[str, ArmCounts]:
    """The counts of all gateways together, for each arm that is served."""
    tables = Tables(experiment)
    stored = (await store.items(tables.tallies)).values()
    tallies = [msgspec.msgpack.decode(value, type=Tally) for value in stored]
    counts = {}
    for name, arm in experiment.live.items():
        total = Tally.total(name, tallies)
        affected = {
            fault: await store.size(tables.affected[name, fault])
            + total.anonymous_faults.get(fault, 0)
            for fault in FAULTS
        }
        units = await store.size(tables.users[name]) + total.anonymous
        counts[name] = ArmCounts(arm.weight, units, affected)
    return counts
