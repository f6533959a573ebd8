import numpy as np
import pytest

from motet_models.lm.estimate import train_ngram_model
from motet_models.parts import LANGUAGE_MODEL
from motet_models.search.decoders.right_to_left import RIGHT_TO_LEFT, mirrored
from motet_models.search.direction import DirectedSearcher
from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_shared.memory import MemoryHints
from motet_shared.nbest import UNLINKED
from motet_shared.sentence import Sentence, Span
from tests.models.search.toy import TARGET, UNBOUNDED, Toy, logprob

SPANS = Span(1, "7"), Span(3, "B d", ("b", "d"))
SENTENCE = Sentence(("A", "<num>", "B", "<term>"), SPANS)


@pytest.fixture
def toy(tmp_path):
    toy = Toy(tmp_path, seed=11)
    toy.backwards = train_ngram_model(mirrored(toy.corpus.target), len(TARGET), 3)
    toy.draft.scoped(RIGHT_TO_LEFT).save(LANGUAGE_MODEL, toy.backwards)
    return toy


def searcher(toy, name, weights=None):
    toy.searcher(name, weights)
    return DirectedSearcher(toy.draft, name)


def test_on_the_features_without_a_direction_it_finds_what_phrase_does(toy):
    weights = dict.fromkeys(("lm", "distortion", *REORDERING_FEATURES), 0)
    forward, backward = (
        searcher(toy, name, weights).search([SENTENCE], 2000, **UNBOUNDED)[0]
        for name in ("phrase", "phrase-rtl")
    )
    scores = [
        {" ".join(each.hypothesis(rank)): each.scores[rank] for rank in range(len(each))}
        for each in (forward, backward)
    ]
    assert 20 < len(forward) < 2000
    assert scores[1] == pytest.approx(scores[0], abs=1e-4)


def test_its_language_model_reads_backwards_and_its_links_point_into_the_sentence(toy):
    [nbest] = searcher(toy, "phrase-rtl").search([SENTENCE], 30)
    for rank in range(len(nbest)):
        words = nbest.hypothesis(rank)
        links = dict(zip(words, nbest.alignment(rank), strict=True))
        assert (links["<1>"], links["<3>"]) == (1, 3)
        spelled = " ".join(words).replace("<1>", "<num>").replace("<3>", "b d").split()
        expected = logprob(toy.backwards, TARGET.ids(spelled[::-1]))
        assert nbest.features[rank, nbest.names.index("lm")] == pytest.approx(expected, abs=1e-3)


def test_a_rule_swaps_its_orientations(toy):
    for name in ("phrase", "phrase-rtl"):
        toy.searcher(name)
    forward, backward = map(toy.ranked_rules, ("phrase", "phrase-rtl"))
    turned = {
        (source[::-1], rule.target[::-1], *rule.reordering[3:], *rule.reordering[:3])
        for source, rules in backward.items()
        for rule in rules
        if rule.number > 3
    }
    assert turned == {
        (source, rule.target, *rule.reordering)
        for source, rules in forward.items()
        for rule in rules
        if rule.number > 3
    }


def test_a_memorys_option_comes_out_in_order(toy):
    hints = MemoryHints(
        ["a", "yurts", "for", "<num>"],
        np.arange(4, dtype=np.int32),
        np.ones(4, np.float32),
        np.array([[0, 2, 1, 4]], np.int32),
        np.array([0, UNLINKED, 1], np.int16),
        np.full((1, 2), 200, np.float32),
    )
    sentence = Sentence(("A", "<num>", "x"), SPANS[:1], memory=hints)
    [nbest] = searcher(toy, "phrase-rtl").search([sentence])
    assert nbest.hypothesis(0) == ["yurts", "for", "<1>", "x"]
    assert nbest.alignment(0) == [0, UNLINKED, 1, 2]
