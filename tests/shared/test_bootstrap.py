import numpy as np
import pytest

from motet_shared.bootstrap import bootstrap_difference


def mean(totals):
    return totals[0] / totals[1]


def rows(values):
    return np.column_stack((values, np.ones(len(values))))


def test_the_interval_of_a_mean_is_the_normal_one():
    random = np.random.default_rng(0)
    first = random.normal(size=400)
    second = first + random.normal(0.05, 0.1, size=400)
    spread = (second - first).std()
    observed, low, high = bootstrap_difference(rows(first), rows(second), mean)
    assert observed == pytest.approx((second - first).mean())
    assert [observed - low, high - observed] == pytest.approx([1.96 * spread / 20] * 2, rel=0.15)
