import math
from functools import cache

import numpy as np
import pytest

from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import BEGIN, UNKNOWN
from motet_models.classify.features import feature_keys, summed_weights
from motet_models.classify.maxent import MaxEnt
from motet_models.reorder.boundary import OrderModel
from motet_models.reorder.bracketing import bracketing_logprobs
from motet_models.search.design import Task
from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_models.search.systems import DECODERS
from motet_shared.sentence import Sentence
from tests.models.search.toy import SOURCE, TARGET, UNBOUNDED, Toy, assert_lists_the_best, weighted


def every_derivation(toy, name, sentence, weights):
    design, source = DECODERS[name], sentence.tokens
    classifier = toy.draft.load(design.order_part, OrderModel).classifier
    task = Task([sentence], SOURCE.encode([source]), len(source))

    @cache
    def order_score(left_ends, right_ends, start, middle, end, inverted):
        described = np.array(
            design.describer(task)(np.array([start, middle]), np.array([middle, end]))
        )
        values = [*left_ends, *right_ends, *described[:, 0], *described[:, 1]]
        keys = frozen(feature_keys(np.array(values, np.int32).reshape(-1, 1)))
        inversion = 1 / (1 + math.exp(-classifier.bias - summed_weights(classifier, keys)[0]))
        logprob = math.log(inversion if inverted else 1 - inversion)
        return weighted({"order": logprob, "inversions": inverted}, weights) + bracket(start, end)

    @cache
    def bracket(start, end):
        if "bracketing" not in weights:
            return 0
        model, span = toy.draft.load("bracketing", MaxEnt), np.array([[start], [end]])
        return weights["bracketing"] * bracketing_logprobs(model, task.text, task.trees, *span)[0]

    def merged(left, right, start, middle, end, inverted):
        first, second = (right, left) if inverted else (left, right)
        order = order_score(left[1], right[1], start, middle, end, inverted) if middle else 0
        return first[0] + second[0], (first[1][0], second[1][1]), left[2] + right[2] + order

    @cache
    def blocks(start, end):
        """Each as (words, the ids of its first and last word, score)."""
        found = []
        for rule in toy.options(source[start:end]):
            known = [UNKNOWN] if "unknown" in rule.features else TARGET.ids(rule.target)
            score = weighted(rule.features, weights) + bracket(start, end)
            found.append((rule.target, (known[0], known[-1]), score))
        return found + [
            merged(left, right, start, middle, end, inverted)
            for middle in range(start + 1, end)
            for left in blocks(start, middle)
            for right in blocks(middle, end)
            for inverted in (False, True)
            if "," not in source[start:end]
        ]

    prefixes = [[((), (BEGIN, BEGIN), 0.0)]]
    for end in range(1, len(source) + 1):
        prefixes.append(
            [
                merged(left, right, 0, middle, end, False)
                for middle in range(end)
                for left in prefixes[middle]
                for right in blocks(middle, end)
            ]
        )
    lm_score = cache(toy.lm_score)
    return [(words, score + weights["lm"] * lm_score(words)) for words, _, score in prefixes[-1]]


@pytest.mark.parametrize("name", ["btg-bound", "btg-lar", "btg-unibrack"])
@pytest.mark.parametrize(("seed", "order"), [(0, 3), (1, 5), (2, 2), (3, 4), (4, 1)])
def test_an_unbounded_beam_equals_brute_force(tmp_path, name, seed, order):
    toy = Toy(tmp_path, seed, order)
    searcher = toy.searcher(name)
    sentences = [toy.parsed(toy.sentence(length)) for length in (1, 2, 3, 4, 4, 4, 5)]
    for sentence, nbest in zip(sentences, searcher.search(sentences, 60, **UNBOUNDED), strict=True):
        derivations = every_derivation(toy, name, sentence, searcher.settings.weights)
        assert_lists_the_best(nbest, derivations, 60)


def test_straight_merges_agree_with_monotone_phrases(tmp_path):
    toy = Toy(tmp_path, 7, order=4)
    shared = {"phrase-forward": 0.3, "words": 0.2, "phrases": -0.1, "unknown": 1.0, "lm": 0.4}
    phrase = toy.searcher(
        "phrase", shared | dict.fromkeys(REORDERING_FEATURES, 0), distortion_limit=0
    )
    btg = toy.searcher("btg-bound", shared | {"order": 0, "inversions": -1000})
    sentences = [Sentence(toy.sentence(length, "ABC,")) for length in (3, 6, 9, 20)]
    lists = (searcher.search(sentences, 5, 2000, 100) for searcher in (phrase, btg))
    for monotone, straight in zip(*lists, strict=True):
        np.testing.assert_allclose(monotone.scores, straight.scores, atol=1e-4)


def test_inversions_stay_inside_the_window_and_between_punctuation(tmp_path):
    searcher = Toy(tmp_path, 0).searcher("btg-bound", {"inversions": 5, "order": 0, "lm": 0})
    words = [f"w{position}" for position in range(16)]
    fits, too_wide, punctuated = searcher.search(
        [Sentence(tuple(source)) for source in (words[:15], words, ["x", "y", "、", "z", "w"])]
    )
    assert fits.hypothesis(0) == words[14::-1]
    assert too_wide.alignment(0).index(0) < too_wide.alignment(0).index(15)
    assert punctuated.hypothesis(0) == ["y", "x", "、", "w", "z"]


def test_the_order_model_learns_which_words_swap(tmp_path):
    searcher = Toy(tmp_path, 0).searcher("btg-bound", {"order": 1, "lm": 0, "phrases": 9})
    lists = searcher.search([Sentence(("B", "C")), Sentence(("A", "C"))])
    assert [nbest.features[0, nbest.names.index("inversions")] for nbest in lists] == [1, 0]
