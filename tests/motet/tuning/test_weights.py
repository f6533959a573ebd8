import numpy as np
import pytest

from motet.tuning.weights import fit_weights
from motet_models.optimize.bleu import LENGTH, MATCHES, REFERENCE_LENGTH, STATISTICS, TOTALS
from motet_models.optimize.optimizers import OptimizerConfig
from motet_models.optimize.sample import TuningSample

SENTENCES = 400


def sample_where_the_literal_translation_matches(share):
    """Each sentence has a free translation that the system prefers, and a literal one."""
    statistics = np.zeros((2 * SENTENCES, STATISTICS), np.float32)
    statistics[:, [LENGTH, REFERENCE_LENGTH]] = statistics[:, TOTALS:] = 10
    statistics[::2, MATCHES:TOTALS], statistics[1::2, MATCHES:TOTALS] = 6, 10 * share
    features = np.tile(np.array([[0, -1], [-6, 0]], np.float32), SENTENCES)
    return TuningSample(features, statistics, np.arange(0, 2 * SENTENCES + 1, 2))


@pytest.mark.parametrize(("share", "is_raised"), [(0.595, True), (0.3, False)])
def test_content_kept_is_raised_unless_that_clearly_loses_bleu(share, is_raised):
    weights = fit_weights(
        sample_where_the_literal_translation_matches(share),
        ("margin", "content-kept"),
        {"margin": 1.0},
        OptimizerConfig(l2=3.0, restarts=0),
        np.random.default_rng(0),
    )
    assert (weights["content-kept"] == 0.5) == is_raised
    assert weights["content-kept"] >= 0
