import random
from collections import Counter
from math import exp, log, prod

import numpy as np
import pytest

from motet_models.combine.pool import concatenate
from motet_services.combiner.service import Combiner
from motet_shared.errors import InputError
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import Candidates
from motet_shared.strategy import Step

METHODS = ["pool", "mbr"]


def listed(scores):
    words = [text.split() for text in scores]
    return NBest.of(words, list(scores.values()), [[*map(len, one)] for one in words])


def combine(method, weights=None, **lists):
    step = Step("combiner", method, ("one", "two"), "out", weights=weights or {})
    item = Candidates(Sentence(("x",)), {name: listed(one) for name, one in lists.items()})
    # The first item shows that the lists of a batch do not mix.
    other = Candidates(Sentence(("y",)), {name: listed({"b a": 0}) for name in lists})
    return Combiner(None).combine(step, [other, item])[1]


def texts(nbest):
    return [" ".join(nbest.hypothesis(rank)) for rank in range(len(nbest))]


def feature(nbest, name):
    return dict(zip(texts(nbest), nbest.features[:, nbest.names.index(name)], strict=True))


@pytest.mark.parametrize("method", METHODS)
def test_agreement_wins_and_raw_scores_are_never_compared(method):
    one = {"go away": -1.0, "<0> is here": -1.2}
    two = {"not so": -900.0, "<0> is here": -900.2}
    combined = combine(method, one=one, two=two)
    assert texts(combined)[0] == "<0> is here"
    assert combined.alignment(0) == [3, 2, 4]
    assert len(combined) == 3


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("lists", [{"a b": 0, "": -1e4}, {"": 0}])
def test_one_input_is_enough(method, lists):
    assert texts(combine(method, two=lists)) == list(lists)


def test_weights_can_prefer_a_system():
    pooled = combine("pool", {"from:two": 1}, one={"a": 0}, two={"b": 0, "c": -2})
    assert texts(pooled) == ["b", "c", "a"]
    assert feature(pooled, "margin:two") == {"b": 0, "c": -2, "a": -2}


@pytest.mark.parametrize("seed", range(5))
def test_expected_bleu_equals_counting_by_hand(seed):
    rng = random.Random(seed)
    scores = {" ".join(rng.choices("abc", k=rng.randint(1, 8))): rng.random() for _ in range(12)}
    total = sum(map(exp, scores.values()))

    def ngrams(text, order):
        words = text.split()
        return Counter(zip(*(words[start:] for start in range(order)), strict=False))

    def expected(order):
        counts = Counter()
        for text, score in scores.items():
            counts.update({key: n * exp(score) / total for key, n in ngrams(text, order).items()})
        return counts

    def bleu(text):
        precisions = [
            ((ngrams(text, order) & expected(order)).total() + 1)
            / (ngrams(text, order).total() + 1)
            for order in range(1, 5)
        ]
        return exp(log(prod(precisions)) / 4 + min(0, 1 - expected(1).total() / len(text.split())))

    found = feature(combine("mbr", one=scores), "expected-bleu")
    assert found == pytest.approx({text: bleu(text) for text in scores}, rel=1e-5)


def test_bad_requests_are_named():
    with pytest.raises(InputError, match="no method 'blend'"):
        combine("blend", one={"a": 0})
    with pytest.raises(InputError, match="nothing to combine"):
        combine("pool", one={})


def test_concatenating_keeps_each_systems_own_features():
    one = NBest.of([["a"], ["b"]]).with_features(["lm", "jumps"], np.array([[-1, 3], [-2, 4]]))
    two = NBest.of([["b"], ["c"]]).with_features(["glue", "lm"], np.array([[5, -2], [6, -7]]))
    joined = concatenate({"one": one, "two": two})
    columns = dict(zip(joined.names, joined.features.T.tolist(), strict=True))
    assert [columns[name] for name in ("lm", "jumps", "glue", "from:two")] == [
        [-1, -2, -7],
        [3, 4, 3],
        [5, 5, 6],
        [0, 1, 1],
    ]
