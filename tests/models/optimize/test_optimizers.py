from itertools import combinations, pairwise

import numpy as np
import pytest

from motet_models.arrays import parallel
from motet_models.arrays.ragged import offsets_of
from motet_models.arrays.types import frozen
from motet_models.optimize.bleu import LENGTH, REFERENCE_LENGTH, corpus_bleu
from motet_models.optimize.mert import line_search
from motet_models.optimize.optimizers import OptimizerConfig, nelder_mead, optimize
from motet_models.optimize.sample import TuningSample

TRUTH = np.array([1.0, -2.0, 0.01, 0.0, 0.0])
START = np.array([1.0, 0.5, 0.0, 0.5, 7.0], np.float32)


def sample_of(sentences, seed, most=20):
    """Matches follow TRUTH, with noise. The third feature is large, and the last is constant."""
    rng = np.random.default_rng(seed)
    bounds = offsets_of(rng.integers(1, most, sentences))
    features = rng.normal(size=(5, bounds[-1])) * np.array([1, 1, 100, 1, 0])[:, None]
    quality = 1 / (1 + np.exp(-TRUTH @ features / 2))
    lengths = rng.integers(8, 13, bounds[-1])
    totals = lengths[:, None] - np.arange(4)
    matches = rng.binomial(totals, quality[:, None])
    statistics = np.column_stack((lengths, np.full(bounds[-1], 10), matches, totals))
    return frozen(TuningSample(features.astype(np.float32), statistics.astype(np.float32), bounds))


def bleu_under(sample, scores):
    picks = [start + scores[start:end].argmax() for start, end in pairwise(sample.bounds)]
    return corpus_bleu(sample.statistics[picks])


@pytest.mark.parametrize("radius", [0.2, 2.0])
@pytest.mark.parametrize("seed", range(10))
def test_line_search_equals_trying_every_interval(seed, radius):
    sample = sample_of(8, seed, most=9)
    scores, slopes = sample.features[0].copy(), sample.features[1].round(1)
    crossings = {
        (scores[a] - scores[b]) / (slopes[b] - slopes[a])
        for start, end in pairwise(sample.bounds)
        for a, b in combinations(range(start, end), 2)
        if slopes[a] != slopes[b]
    }
    points = sorted({-radius, radius, *(point for point in crossings if abs(point) < radius)})
    best = max(bleu_under(sample, scores + (a + b) / 2 * slopes) for a, b in pairwise(points))

    step, gain = line_search(scores, slopes, sample.statistics, sample.bounds, radius)
    assert bleu_under(sample, scores + step * slopes) == pytest.approx(best)
    assert bleu_under(sample, scores) + gain == pytest.approx(best)


@pytest.mark.parametrize("optimizer", ["mert", "simplex", "mira"])
def test_finds_weights_that_hold_on_other_sentences(optimizer):
    found = optimize(
        sample_of(300, seed=1), START, OptimizerConfig(1.0, 2, optimizer), np.random.default_rng(0)
    )
    other = sample_of(500, seed=2)
    bleu = [bleu_under(other, other.weighted(weights)) for weights in (START, found, TRUTH)]
    assert bleu[0] + 10 < bleu[1] > bleu[2] - 1
    assert found[-1] > 0


def test_the_simplex_climbs_by_itself():
    sample, start = sample_of(200, seed=1), np.array([1.0, 0.5, 0.0, 0.5, 0.0])
    sample = sample._replace(features=sample.features / np.float32([[1], [1], [100], [1], [1]]))
    found = nelder_mead(sample, start, 1.0, np.random.default_rng(0))
    before, after = (bleu_under(sample, sample.weighted(weights)) for weights in (start, found))
    assert after > before + 10


def test_a_heavier_brevity_penalty_lengthens_short_output():
    sample = sample_of(300, seed=1)
    statistics, features = sample.statistics.copy(), sample.features.copy()
    statistics[:, REFERENCE_LENGTH], features[3] = 13, statistics[:, LENGTH]
    sample = TuningSample(features, statistics, sample.bounds)
    lengths = []
    for brevity in (1.0, 1.5):
        found = optimize(
            sample, START, OptimizerConfig(1.0, 0, brevity=brevity), np.random.default_rng(0)
        )
        lengths.append(statistics[sample.best_rows(found), LENGTH].sum())
    assert lengths[0] < lengths[1]


def test_one_core_and_many_agree(monkeypatch):
    found = []
    for cores in (1, 3):
        monkeypatch.setattr(parallel, "core_count", lambda cores=cores: cores)
        found.append(
            optimize(
                sample_of(100, seed=1), START, OptimizerConfig(1.0, 4), np.random.default_rng(0)
            )
        )
    assert found[0].tolist() == found[1].tolist()


def test_lists_of_one_leave_the_weights_alone():
    found = optimize(
        sample_of(5, seed=1, most=2), START, OptimizerConfig(1.0, 2), np.random.default_rng(0)
    )
    assert found.tolist() == START.tolist()


def test_merging_drops_repeats_and_adds_sentences():
    small, large = sample_of(3, seed=1), sample_of(5, seed=2)
    merged = small.merged(large).merged(small)
    assert merged.sizes.tolist() == (large.sizes + np.pad(small.sizes, (0, 2))).tolist()
    assert sorted(merged.features[0, merged.bounds[-2] :]) == sorted(
        large.features[0, large.bounds[-2] :]
    )
