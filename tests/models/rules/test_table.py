import numpy as np
import pytest

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.lm.estimate import train_ngram_model
from motet_models.rules.phrases import extract_phrases
from motet_models.rules.table import build_grammar, features_of, weighted_features, with_features
from tests.aligned import aligned_corpus, random_rows

WORDS = Vocabulary("abcde")


def test_rules_share_the_features_that_repeat_and_lose_none():
    corpus, random = aligned_corpus(random_rows(60, seed=2)), np.random.default_rng(0)
    lm = train_ngram_model(corpus.target, len(WORDS), 2)
    table = build_grammar(extract_phrases(corpus, WORDS, WORDS), WORDS, lm).table
    count, weights = len(table.rules), random.random(9, np.float32)
    scores, flags = random.random((count, 4), np.float32), random.integers(2, size=(count, 3))
    table, expected = with_features(table, scores, flags), np.hstack((scores, flags))
    assert (table.features.shape, table.patterns.shape) == ((count, 4), (8, 3))
    assert np.array_equal(features_of(table), expected)
    assert weighted_features(table, weights) == pytest.approx(expected @ weights[:7], abs=1e-5)
