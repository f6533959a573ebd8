"""Lattice decoding, against the decoding of every path as a sentence."""

import numpy as np
import pytest
from msgspec.structs import replace

from motet_shared.errors import InputError
from motet_shared.lattice import MAX_NODES, ArcFeature, Lattice, LatticeSentence
from motet_shared.nbest import UNLINKED
from motet_shared.sentence import Sentence, Span
from motet_shared.symbols import marker
from tests.models.search.toy import Toy, assert_lists_the_best

WIDE = {"pop_limit": 10_000, "beam_threshold": 1e9}
WEIGHT = 0.3


def lattice_of(arcs, spans=(), weight=0.0):
    """Each arc is (word, start, end, score)."""
    words, starts, ends, scores = zip(*arcs, strict=True)
    lattice = Lattice(starts, ends, (ArcFeature("arcs", scores, weight),))
    return LatticeSentence(words, spans, lattice=lattice)


def random_lattice(toy, nodes, is_network):
    pick = toy.random
    places = [(at, at + 1) for at in range(nodes) if is_network or at != 1] + [(0, 1)]
    for start in pick.choices(range(nodes), k=3):
        places.append((start, start + 1 if is_network else pick.randint(start + 1, nodes)))
    places += [] if is_network else [(1, 3), (0, 2)]
    pick.shuffle(places)
    return lattice_of([(pick.choice("AABBC,D"), *place, -pick.random()) for place in places])


def every_path(lattice, node=0):
    if node == max(lattice.ends):
        yield ()
    for arc, start in enumerate(lattice.starts):
        if start == node:
            yield from ((arc, *rest) for rest in every_path(lattice, lattice.ends[arc]))


def decoded_one_by_one(searcher, sentence):
    """For each path, the score of each of its translations."""
    found = {}
    for path in every_path(sentence.lattice):
        [nbest] = searcher.search([Sentence(tuple(sentence.tokens[at] for at in path))], 30, **WIDE)
        own = WEIGHT * sum(sentence.lattice.features[0].values[at] for at in path)
        found[path] = {(*nbest.hypothesis(at),): own + nbest.scores[at] for at in range(len(nbest))}
    return found


@pytest.mark.parametrize(
    ("name", "is_network", "weights", "limits"),
    [
        ("phrase", True, {}, {"distortion_limit": 3}),
        ("phrase", True, {}, {"ibm_window": 2, "jump_limit": 2}),
        ("phrase", False, {}, {"distortion_limit": 0}),
        # A jump over an open stretch is as long as its shortest path, whichever is then taken.
        ("phrase", False, {"distortion": 0}, {}),
        ("tuple", False, {"distortion": 0}, {}),
    ],
)
def test_a_lattice_gives_the_best_of_all_its_paths(tmp_path, name, is_network, weights, limits):
    toy = Toy(tmp_path, len(weights) + len(limits))
    searcher = toy.searcher(name, weights | {"arcs": WEIGHT}, table_limit=2, **limits)
    vector = np.array([searcher.settings.weights.get(each, 0) for each in searcher.names])
    for nodes in (3, 4, 4, 4):
        sentence = random_lattice(toy, nodes, is_network)
        decoded = searcher.search_lattice(sentence, 30, **WIDE)
        nbest, expected = decoded.nbest, decoded_one_by_one(searcher, sentence)
        assert_lists_the_best(
            nbest, (pair for one in expected.values() for pair in one.items()), 30
        )
        np.testing.assert_allclose(nbest.features @ [*vector, WEIGHT], nbest.scores, atol=1e-3)
        for rank, path in enumerate(decoded.paths):
            score = expected[path][(*nbest.hypothesis(rank),)]
            assert score == pytest.approx(nbest.scores[rank], abs=1e-3)
            assert {*nbest.alignment(rank)} <= {*path, UNLINKED}


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    return Toy(tmp_path_factory.mktemp("toy"), 0).searcher("phrase", distortion_limit=2)


def test_a_jump_counts_words_and_not_nodes(searcher):
    sentence = lattice_of([("x", 0, 30, 0), ("y", 30, 50, 0), ("z", 50, 400, 0)])
    [found, plain] = searcher.search([sentence, Sentence(("x", "y", "z"))], 10)
    jumps = searcher.names.index("distortion")
    assert [*map(found.hypothesis, range(len(found)))] == [["x", "y", "z"], ["y", "x", "z"]]
    assert found.features[1, jumps] == -4
    assert found.scores[0] == pytest.approx(plain.scores[0])


def test_a_span_on_an_arc_comes_out_as_its_marker(searcher):
    arcs = [("<num>", 5, 6, 0), ("x", 0, 5, 0), ("A", 0, 5, 0)]
    [nbest] = searcher.search([lattice_of(arcs, (Span(0, "7"),))])
    assert (nbest.hypothesis(0), nbest.alignment(0)) == ([marker(0), "a"], [0, 2])


def test_a_likely_unknown_word_wins_only_if_a_copy_has_a_price(searcher):
    sentence = lattice_of([("A", 0, 1, -50), ("x", 0, 1, 0)], weight=1.0)
    priced = replace(sentence, lattice=replace(sentence.lattice, copy_cost=5.0))
    assert [searcher.search_lattice(each).paths for each in (sentence, priced)] == [[(0,)], [(1,)]]


@pytest.mark.parametrize(
    ("arcs", "message"),
    [
        ([("A", 0, 1, 0), ("B", 2, 3, 0)], "a path to its last node"),
        ([("A", 0, 1, np.nan)], "finite scores"),
        ([("A", 0, 1, 0), ("B", 1, 1, 0)], "must lead forward"),
        ([("A", 0, MAX_NODES + 1, 0)], "up to 1,000 nodes"),
    ],
)
def test_a_malformed_lattice_is_refused(searcher, arcs, message):
    with pytest.raises(InputError, match=message):
        searcher.search([lattice_of(arcs)])
