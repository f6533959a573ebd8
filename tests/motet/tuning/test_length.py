from math import exp

import pytest

from motet.tuning.length import fit_word_weight


def tried(length, start, wanted=10_000):
    weights = []

    def lengths(weight):
        weights.append(weight)
        return wanted * length(weight), wanted

    fit_word_weight(lengths, start, step=0.5)
    return weights


@pytest.mark.parametrize("start", [-3, 1, 2.6, 9])
def test_it_finds_the_right_length_from_either_side_of_a_cliff(start):
    def length(weight):
        return 0.6 + 0.15 * weight / (1 + abs(weight)) + 4 / (1 + exp(3 * (3 - weight)))

    assert length(tried(length, start)[-1]) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(("ratio", "wanted"), [(0.97, 10_000), (0.7, 30)])
def test_an_error_that_is_small_or_may_be_chance_is_left_alone(ratio, wanted):
    assert tried(lambda _: ratio, 2.0, wanted) == [2.0]


def test_a_weight_that_changes_nothing_is_put_back():
    assert tried(lambda _: 0.5, 2.0)[-1] == 2.0
