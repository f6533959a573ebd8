import random
from itertools import product

import numpy as np
import pytest

from motet_models.combine.expansion import expand
from motet_shared.nbest import NBest


def expanded(sentences, order=3, count=50):
    lists = {str(place): NBest.of([words]) for place, words in enumerate(sentences)}
    pooled = expand(lists, order, count)
    return {tuple(pooled.hypothesis(rank)) for rank in range(len(pooled))}


def test_the_halves_of_two_inputs_make_a_new_sentence():
    inputs = ["my bag is in the green case", "my bags are in the green basket"]
    assert "my bag is in the green basket" in map(" ".join, expanded([*map(str.split, inputs)]))


@pytest.mark.parametrize("order", [2, 3])
def test_chains_are_all_strings_of_known_ngrams_with_each_marker_once(order):
    def ngrams(words):
        framed = ["<s>"] * (order - 1) + [*words, "</s>"]
        return set(zip(*(framed[start:] for start in range(order)), strict=False))

    rng = random.Random(order)
    for _ in range(20):
        inputs = [[*rng.choices("ab", k=rng.randint(0, 4)), "<0>"] for _ in range(3)]
        inputs = [rng.sample(words, len(words)) for words in inputs]
        known, lengths = set().union(*map(ngrams, inputs)), [*map(len, inputs)]
        expected = {
            words
            for length in range(min(lengths), max(lengths) + 1)
            for words in product(["a", "b", "<0>"], repeat=length)
            if ngrams(words) <= known and words.count("<0>") == 1
        }
        assert expanded(inputs, order, 500) == expected


def test_the_features_are_the_same_when_the_beam_finds_no_chain():
    """A beam of one goes round the loop in "a a a", and never ends at the right length."""
    looping, plain = (
        expand({"only": NBest.of([text.split()]).with_features(["lm"], np.ones((1, 1)))}, 2, 1)
        for text in ("a a a a b c", "a b")
    )
    assert looping.names == plain.names


def test_a_marker_that_a_system_translated_is_not_required():
    inputs = ["<0> is in the green case", "suzuki is in the green basket"]
    assert "suzuki is in the green case" in map(" ".join, expanded([*map(str.split, inputs)]))
