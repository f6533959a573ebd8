import numpy as np
import pytest
from scipy.special import logsumexp
from threadpoolctl import threadpool_limits

from motet_models.arrays.types import frozen
from motet_models.neural import training
from motet_models.neural.network import Events, Network, score_events
from motet_models.neural.training import NegativeSamples, gradients, train_network


def random_network(random, symbols=30, slots=5, units=48, words=9):
    shapes = (symbols, 8), (slots, 8, units), (words, units + 1)
    return Network(*(random.normal(0, 0.3, shape).astype(np.float32) for shape in shapes))


def all_scores(network, contexts, mask=1.0):
    inputs = network.embeddings[contexts].reshape(len(contexts), -1).astype(float) * mask
    units = (inputs @ network.layer.reshape(inputs.shape[1], -1)).clip(0)
    return units @ network.outputs[:, :-1].T + network.outputs[:, -1]


@pytest.mark.parametrize(("count", "symbols"), [(1, 30), (200, 2), (12_000, 9000)])
def test_scoring_equals_matrix_products(count, symbols):
    random = np.random.default_rng(count)
    network = frozen(random_network(random, symbols))
    contexts = random.integers(symbols, size=(count, 5), dtype=np.int32)
    words = random.integers(9, size=count, dtype=np.int32)
    offsets = np.array([0, count // 2, count])
    scores = all_scores(network, contexts)[range(count), words]
    expected = [part.sum() for part in np.split(scores, [count // 2])]
    found = score_events(network, Events(contexts, words, offsets))
    assert found == pytest.approx(expected, rel=1e-4, abs=1e-4)


def test_gradients_equal_differences_of_the_loss():
    random = np.random.default_rng(0)
    network, contexts, own = random_network(random), np.arange(20).reshape(4, 5), np.arange(2, 6)
    mask = (random.random((4, 40)) > 0.2).astype(np.float32)
    found = gradients(
        network, contexts, own, NegativeSamples(np.arange(9), np.zeros(9, np.float32)), mask
    )
    outputs = found.outputs[4:].copy()
    outputs[own] += found.outputs[:4]

    def loss():
        scores = all_scores(network, contexts, mask)
        logs = logsumexp(scores, axis=1)
        return (logs - scores[range(4), own] + training._SELF_NORMALISATION * logs**2).sum()

    for weights, slopes in zip(network, (found.embeddings, found.layer, outputs), strict=True):
        for index in random.integers(slopes.size, size=10):
            before = loss()
            weights.flat[index] += 1e-4
            assert (loss() - before) / 1e-4 == pytest.approx(slopes.flat[index], rel=0.02, abs=2e-3)


def test_learns_what_no_single_slot_tells_with_scores_near_log_probabilities():
    random = np.random.default_rng(0)
    contexts = random.integers(4, size=(4000, 2), dtype=np.int32)
    words = (contexts.sum(axis=1) % 4).astype(np.int32)
    with threadpool_limits(1):
        network = train_network(Events(contexts, words, np.array([0, 4000])), 4, 300, 10, random)
    scores = all_scores(network, contexts)
    assert (scores.argmax(axis=1) == words).all()
    assert np.abs(logsumexp(scores, axis=1)).max() < 0.5
