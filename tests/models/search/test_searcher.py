"""What every decoder promises."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from motet_models.search.storage import DECODERS
from motet_shared.errors import InputError
from motet_shared.nbest import UNLINKED, weight_vector
from motet_shared.sentence import MAX_SENTENCE_TOKENS, Sentence, Span, Tree
from tests.models.search.toy import UNBOUNDED, Toy


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return Toy(tmp_path_factory.mktemp("toy"), seed=11, order=4)


@pytest.fixture(scope="module", params=[name for name in DECODERS if name != "phrase-rtl"])
def searcher(request, toy):
    return toy.searcher(request.param)


def hypotheses(nbest):
    return [tuple(nbest.hypothesis(rank)) for rank in range(len(nbest))]


def test_weights_times_replayed_features_equal_the_search_score(toy, searcher):
    weights = weight_vector(searcher.settings.weights, searcher.names)
    for nbest in searcher.search([toy.parsed(toy.sentence(n)) for n in (1, 4, 9, 30)], 100):
        np.testing.assert_allclose(nbest.features @ weights, nbest.scores, rtol=1e-5, atol=1e-4)
        assert (np.diff(nbest.scores) <= 1e-4).all()
        assert len(set(hypotheses(nbest))) == len(nbest)


def test_the_lm_feature_is_the_probability_of_the_words(toy, searcher):
    [nbest] = searcher.search([Sentence(toy.sentence(12))], 100)
    expected = [toy.lm_score(words) for words in hypotheses(nbest)]
    np.testing.assert_allclose(nbest.features[:, nbest.names.index("lm")], expected, atol=1e-3)


def test_each_span_comes_out_once_and_linked(searcher):
    tokens = ("A", "<num>", "B", "<link>", "A", "<num>", "<term>")
    spans = (Span(1, "7"), Span(3, "a.example"), Span(5, "8"), Span(6, "B d", ("b", "d")))
    [nbest] = searcher.search([Sentence(tokens, spans)], 200)
    for rank, words in enumerate(hypotheses(nbest)):
        links = zip(words, nbest.alignment(rank), strict=True)
        found = sorted(link for link in links if link[0].startswith("<"))
        assert found == [(f"<{span.position}>", span.position) for span in spans]


def test_a_forced_span_is_scored_as_its_translation(toy, searcher):
    forced = Sentence(("A", "<num>"), (Span(1, "B d", ("b", "d")),))
    [nbest] = searcher.search([forced], 20, **UNBOUNDED)
    spelled = [" ".join(words).replace("<1>", "b d").split() for words in hypotheses(nbest)]
    expected = [toy.lm_score(words) for words in spelled]
    np.testing.assert_allclose(nbest.features[:, nbest.names.index("lm")], expected, atol=1e-3)


def test_an_empty_sentence_has_an_empty_translation(searcher):
    assert searcher.search([]) == []
    assert hypotheses(searcher.search([Sentence(())], 5)[0]) == [()]


def test_no_text_takes_a_kernel_out_of_bounds(searcher):
    pick = random.Random(3)
    words = [*"ABCD,", "<s>", "</s>", "<unk>", "<num>", "|||", "[X]"] * 3
    words += [
        chr(pick.randrange(0x21, 0xD800)) + chr(pick.randrange(0xE000, 0x110000)) for _ in words
    ]
    lengths = [0, 1, 2, 63, 64, 65, MAX_SENTENCE_TOKENS, *pick.choices(range(30), k=20)]
    sentences = [Sentence(tuple(pick.choices(words, k=length))) for length in lengths]
    for size, pop_limit in ((1, 1), (50, 2), (30, 20)):
        for sentence, nbest in zip(
            sentences, searcher.search(sentences, size, pop_limit), strict=True
        ):
            assert 1 <= len(nbest) <= size
            assert set(nbest.links.tolist()) <= {UNLINKED, *range(len(sentence.tokens))}
            assert set(sentence.tokens) - {*"ABCD,", "<num>"} <= set(nbest.hypothesis(0))


@pytest.mark.parametrize(
    "tree",
    [
        None,
        Tree((1, 2, 0), ("N",) * 3, ("s",) * 3),
        Tree((0, 9, -4), ("N",) * 3, ("s",) * 3),
        Tree((0,), (), ()),
    ],
)
def test_a_sentence_with_a_broken_tree_or_none_is_translated(searcher, tree):
    [nbest] = searcher.search([Sentence(("x", "y", "z"), tree=tree)])
    assert sorted(nbest.hypothesis(0)) == ["x", "y", "z"]


def test_a_translation_depends_on_neither_its_batch_nor_its_thread(toy, searcher):
    sentences = [toy.parsed(toy.sentence(length, "ABCD,xy")) for length in range(24)]
    with ThreadPoolExecutor(4) as pool:
        alone = pool.map(lambda sentence: searcher.search([sentence], 10)[0], sentences)
        assert [*map(hypotheses, alone)] == [*map(hypotheses, searcher.search(sentences, 10))]


@pytest.mark.parametrize(
    ("length", "limits", "cause"),
    [
        (MAX_SENTENCE_TOKENS + 1, {}, "251 tokens"),
        (1, {"nbest": 0}, "n-best size"),
        (1, {"pop_limit": 10**9}, "pop limit"),
        (1, {"beam_threshold": float("nan")}, "threshold"),
    ],
)
def test_limits_are_enforced(searcher, length, limits, cause):
    with pytest.raises(InputError, match=cause):
        searcher.search([Sentence(("A",) * length)], **limits)
