"""Each search against trying everything."""

import random
from itertools import pairwise, product

import numpy as np
import pytest

from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model, score_sentences
from motet_models.speech.crf import Crf, train_crf
from motet_models.speech.lattice import Arc, LatticeSearch


def test_marginals_are_those_of_all_labellings():
    generator = np.random.default_rng(0)
    crf = frozen(Crf(*(generator.normal(size=(rows, 3)).astype(np.float32) for rows in (9, 3))))
    features = generator.integers(9, size=(4, 2), dtype=np.int32)
    expected = np.zeros((4, 3))
    for labels in product(range(3), repeat=4):
        score = sum(
            crf.weights[row, label].sum() for row, label in zip(features, labels, strict=True)
        )
        expected[range(4), labels] += np.exp(
            score + sum(crf.transitions[move] for move in pairwise(labels))
        )
    assert crf.marginals(features) == pytest.approx(expected / expected[0].sum(), abs=1e-5)


def test_a_crf_learns_what_only_its_transitions_can_tell():
    features = np.tile(np.array([[0], [1], [1], [1]], np.int32), (50, 1))
    labels = np.tile(np.array([0, 1, 0, 1], np.int32), 50)
    crf = train_crf(features, labels, np.arange(0, 201, 4), (2, 2), passes=5)
    assert crf.marginals(features[:4].copy()).argmax(axis=1).tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("seed", range(10))
def test_the_best_path_is_the_best_of_all(seed):
    generator = random.Random(seed)
    vocabulary = Vocabulary("abc,")
    text = vocabulary.encode(generator.choices("abc,", k=5) for _ in range(30))
    search = LatticeSearch(vocabulary, build_model(estimate_ngrams(text, len(vocabulary), 2)))
    lattice = [
        [
            Arc(
                span,
                tuple(generator.choices("abc", k=generator.randrange(3))),
                0,
                (generator.random(), 0),
            )
            for span in (1, 1, min(2, 4 - position))
        ]
        for position in range(4)
    ]

    def paths(position):
        if position == 4:
            return [[]]
        steps = product(lattice[position], (False, True))
        return [[step, *rest] for step in steps for rest in paths(position + step[0].span)]

    def score(path):
        words = [word for arc, marked in path for word in (*arc.words, *"," * marked)]
        cost = sum(arc.features[0] for arc, _ in path)
        return score_sentences(search.model, vocabulary.encode([words]))[0] - cost

    costs = frozen(np.array([[0, 1, 0]], np.float32))
    events = frozen(np.array(vocabulary.ids(","), np.int32))
    found = search.best_path([*map(search.outgoing, lattice)], costs, events)
    best = max(map(score, paths(0)))
    assert score([(step.arc, step.event == 0) for step in found]) == pytest.approx(best, abs=1e-4)
