from math import exp, log, sqrt

import numpy as np
import pytest

from motet_models import parts
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.neighbours import (
    NEAREST,
    NEIGHBOURS,
    build_neighbour_index,
    nearest,
    neighbour_scores,
)
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence

WORDS = Vocabulary(map(str, range(300)))


def terms(words):
    return {*words, *zip(["<s>", *words], [*words, "</s>"], strict=True)}


def similarities(corpus, query):
    """By the definition. No term of these corpora is common enough to be left out."""
    held = [*map(terms, corpus)]

    def size(some):
        counts = (sum(term in each for each in held) for term in some)
        return sum(log((len(corpus) + 1) / max(count, 1)) for count in counts)

    asked = terms(query)
    return [1.5 * size(asked & each) / (size(asked) + 0.5 * size(each)) for each in held]


@pytest.mark.parametrize("seed", range(3))
def test_the_nearest_are_those_of_the_definition(seed):
    random = np.random.default_rng(seed)
    texts = [[*map(str, random.integers(0, 40, random.integers(1, 9)))] for _ in range(123)]
    corpus, queries = texts[:120], [*texts[120:], texts[0], ["unheard", "3", "3"]]
    source = WORDS.encode(corpus)
    rows, weights = nearest(build_neighbour_index(source, source), WORDS.encode(queries))
    for query, chosen, weighed in zip(queries, rows, weights, strict=True):
        expected = np.array(similarities(corpus, query))
        top = np.sort(expected[expected > 0])[-NEAREST:]
        assert np.sort(expected[chosen[weighed > 0]]) == pytest.approx(top, rel=1e-4)
        masses = np.exp(12 * expected[chosen]) * (weighed > 0)
        assert weighed == pytest.approx(masses / masses.sum(), rel=1e-3)


def test_a_hypothesis_earns_by_the_weight_of_the_neighbours_that_have_its_ngrams(tmp_path):
    sources, targets = [["1", "2"], ["1", "3"], ["4"]], [["7", "8", "7"], ["7", "9"], ["6"]]
    near, far, _ = (exp(12 * each) for each in similarities(sources, ["1", "2"]))
    with Draft.begin(tmp_path, "fr-en") as draft:
        draft.save(parts.SOURCE_WORDS, WORDS)
        draft.save(parts.TARGET_WORDS, WORDS)
        draft.save(NEIGHBOURS, build_neighbour_index(WORDS.encode(sources), WORDS.encode(targets)))
        sentences = [Sentence(("1", "2")), Sentence(("unheard",)), Sentence(())]
        nbest = NBest.of([["7", "8"], ["7", "9"], ["6"], []])
        scores = neighbour_scores(BilingualBatch(draft, sentences, [nbest] * 3))
    expected = [1 + 2 * sqrt(near / (near + far)), 1 + 2 * sqrt(far / (near + far)), 0, 0]
    assert scores == pytest.approx(expected + [0] * 8, rel=1e-3)
