from itertools import product
from math import exp, log

import numpy as np
import pytest

from motet_models import parts
from motet_models.align.lexicon import NULL_WORD, UNSEEN, build_lexicon
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.rescore.posteriors import FLOOR
from motet_services.rescorer.service import Rescorer
from motet_shared.errors import InputError
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence, Span
from motet_shared.stages import Candidates
from motet_shared.strategy import Step

FORWARD = {("猫", "cat"): 0.8, ("<num>", "<num>"): 0.9, (None, "the"): 0.5, ("猫", "the"): 0.1}
BACKWARD = {("cat", "猫"): 0.7, ("<num>", "<num>"): 0.6, (None, "猫"): 0.01}
SENTENCE = Sentence(("<num>", "猫", "呀"), (Span(0, "3"),))
SCORES = {"the <0> the": -1.0, "<0> cat": -1.5, "the <0> cat meows": -2.0, "": -3.0}


@pytest.fixture
def draft(tmp_path):
    source, target = Vocabulary(["猫", "<num>"]), Vocabulary(["<num>", "the", "cat"])

    def lexicon(table, givens, words):
        rows = [(givens.ids([a])[0] if a else NULL_WORD, words.ids([b])[0]) for a, b in table]
        columns = np.array(rows, np.int32).T.copy()
        return build_lexicon(*frozen((*columns, np.array([*table.values()], np.float32))))

    with Draft.begin(tmp_path, "zh-en") as draft:
        draft.save(parts.SOURCE_WORDS, source)
        draft.save(parts.TARGET_WORDS, target)
        draft.save(parts.FORWARD_LEXICON, lexicon(FORWARD, source, target))
        draft.save(parts.BACKWARD_LEXICON, lexicon(BACKWARD, target, source))
        yield draft


def rescore(bundle, weights=None, sentence=SENTENCE, method="rerank"):
    nbest = NBest.of([text.split() for text in SCORES], list(SCORES.values()))
    nbest = nbest.with_features(["own"], np.arange(4.0)[:, None])
    # The first item shows that the lists of a batch do not mix.
    other = Candidates(Sentence(()), {"in": NBest.of([["cat", "the"]])})
    step = Step("rescorer", method, ("in",), "out", weights=weights or {})
    return Rescorer(bundle).rescore(step, [other, Candidates(sentence, {"in": nbest})])[1]


def column(nbest, name):
    return nbest.features[:, nbest.names.index(name)].tolist()


def ibm1(table, givens, words):
    givens = [None, *givens]
    return sum(
        log(sum(table.get((given, word), UNSEEN) for given in givens) / len(givens))
        for word in words
    )


@pytest.mark.parametrize("padding", [0, 200])
def test_ibm1_equals_its_formula(draft, padding):
    source = SENTENCE.tokens + ("呀",) * padding
    nbest = rescore(draft, sentence=Sentence(source, SENTENCE.spans))
    targets = [text.replace("<0>", "<num>").split() for text in SCORES]
    forward = [ibm1(FORWARD, source, target) for target in targets]
    backward = [ibm1(BACKWARD, target, source) for target in targets]
    assert column(nbest, "ibm1-forward") == pytest.approx(forward, rel=1e-5)
    assert column(nbest, "ibm1-backward") == pytest.approx(backward, rel=1e-5)


def test_posteriors_and_length_equal_their_formulas(draft):
    nbest = rescore(draft)
    posteriors = {
        text: exp(score) / sum(map(exp, SCORES.values())) for text, score in SCORES.items()
    }

    def mean_log(words, order):
        ngrams = [" ".join(words[end - order : end]) for end in range(order, len(words) + 1)]
        masses = [sum(p for text, p in posteriors.items() if ngram in text) for ngram in ngrams]
        return sum(log(mass + FLOOR) for mass in masses) / max(len(words), 1)

    for order in range(1, 5):
        expected = [mean_log(text.split(), order) for text in SCORES]
        assert column(nbest, f"{order}-gram-posterior") == pytest.approx(expected, rel=1e-5)
    expected = [log(posterior + FLOOR) for posterior in posteriors.values()]
    assert column(nbest, "length-posterior") == pytest.approx(expected, rel=1e-5)
    # "<0> cat": three hypotheses hold "<0>", two "cat", and two "<0> cat".
    assert column(nbest, "n-gram-frequency")[1] == pytest.approx((3 + 2 + 2) / 4 / 2)
    assert column(nbest, "length-ratio") == pytest.approx([1, 2 / 3, 4 / 3, 0])


def test_ranks_by_old_and_new_features_and_computes_only_weighted_ones(draft):
    nbest = rescore(draft, {"own": 0.1, "ibm1-backward": 1})
    assert nbest.hypothesis(0) == ["<0>", "cat"]
    assert nbest.names == ("own", "ibm1-backward")


@pytest.mark.parametrize("weight", [0.5, 3, -1])
@pytest.mark.parametrize("keep", [1, 3, 17, 99])
def test_the_best_few_are_those_of_the_whole_ranking(draft, weight, keep):
    choices = ["i", "we"], ["want", "do not want"], ["three", "two", "no"], ["cats", "peanuts"]
    texts = [" ".join(words).split() for words in product(*choices)]
    item = Candidates(Sentence(("不", "要", "两", "只", "猫")), {"in": NBest.of(texts, range(24))})
    weights = {"margin": 0.25, "meaning-mismatches": weight}
    [whole] = Rescorer(draft).rescore(Step("rescorer", "rerank", ("in",), "out"), [item])
    step = Step("rescorer", "rerank", ("in",), "out", keep, weights=weights)
    [kept] = Rescorer(draft).rescore(step, [item])
    expected = (
        item.lists["in"].with_features(whole.names, whole.features[::-1]).ranked(weights, keep)
    )
    assert [*map(kept.hypothesis, range(len(kept)))] == [
        *map(expected.hypothesis, range(len(expected)))
    ]
    assert kept.scores.tolist() == expected.scores.tolist()


def test_a_model_without_lexicons_goes_without_ibm1(tmp_path):
    with Draft.begin(tmp_path, "zh-en") as empty:
        names = rescore(empty).names
    assert "length-ratio" in names
    assert "ibm1-forward" not in names


def test_an_unknown_method_is_named(draft):
    with pytest.raises(InputError, match="no method 'guess'"):
        rescore(draft, method="guess")


def test_a_papers_feature_set_has_nothing_of_motets_own(draft):
    item = Candidates(SENTENCE, {"in": NBest.of([["cat"]])})

    def names(features):
        step = Step("rescorer", "rerank", ("in",), "out", options={"features": features})
        return set(Rescorer(draft).rescore(step, [item])[0].names)

    assert names("all") - names("i2r") == {"content-kept", "expected-bleu", "meaning-mismatches"}
    assert names("i2r") - names("msra") == {"ibm1-forward", "ibm1-backward", "n-gram-frequency"}
    with pytest.raises(InputError, match="features = 'mine': choose from all, i2r, msra"):
        names("mine")
