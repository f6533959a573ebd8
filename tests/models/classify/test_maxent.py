import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from motet_models.arrays.compiled import kernel
from motet_models.classify.maxent import NO_FEATURE, feature_weight, train_maxent


@kernel
def weight_of(model, key):
    return feature_weight(model, key)


def test_weights_reach_the_optimum_that_scipy_finds():
    random = np.random.default_rng(0)
    features = random.integers(0, 10, (600, 3)) + np.array([0, 10, 20])
    present = random.random(features.shape) < 0.8
    spec = np.zeros((len(features), 31))
    np.put_along_axis(spec, features, present, axis=1)
    spec[:, -1] = 1
    labels = random.random(len(spec)) < expit(spec @ random.normal(size=31))

    def loss(weights):
        odds = spec @ weights
        return (np.logaddexp(0, odds) - labels * odds).sum() + (weights[:-1] ** 2).sum() / (2 * 0.5)

    model = train_maxent(np.where(present, features << 40, NO_FEATURE), labels, variance=0.5)
    found = [weight_of(model, feature << 40) for feature in range(30)] + [model.bias]
    assert found == pytest.approx(minimize(loss, np.zeros(31)).x, abs=0.05)


def test_rare_and_unseen_features_weigh_nothing():
    model = train_maxent(np.array([[1], [1], [2], [3], [3]]), np.array([1, 1, 1, 0, 0], bool))
    assert weight_of(model, 1) > 0 > weight_of(model, 3)
    assert weight_of(model, 2) == weight_of(model, 4) == 0


def test_no_examples_give_even_odds():
    model = train_maxent(np.empty((0, 4), np.int64), np.empty(0, bool))
    assert model.bias == weight_of(model, 7) == 0
