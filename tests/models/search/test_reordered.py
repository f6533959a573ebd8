"""Search over a reordering graph, against a search of each of the graph's paths in turn."""

import random
from math import exp

import pytest

from motet_models.reorder.graph import MOST_NODES_ABREAST, order_graph
from motet_models.reorder.orders import MAX_ORDERS, Order
from motet_models.reorder.patterns import PatternModel
from motet_models.search.decoders.graph import PATTERNS
from motet_models.search.reordered import ReorderingSearcher
from motet_shared.errors import InputError
from motet_shared.sentence import MAX_SENTENCE_TOKENS, Sentence, Span
from motet_shared.symbols import marker
from tests.models.search.test_lattice import WIDE, every_path
from tests.models.search.toy import SOURCE, Toy, assert_lists_the_best

WEIGHTS = {"order-logprob": 0.07, "order-skips": -0.03}


def paths_of(orders):
    """Each path's positions, and the sum of each feature over it."""
    origins, lattice = order_graph(orders)
    return {
        tuple(origins[arc] for arc in path): {
            each.name: sum(each.values[arc] for arc in path) for each in lattice.features
        }
        for path in every_path(lattice)
    }


def test_a_graph_combines_the_moves_of_its_orders():
    paths = paths_of([Order((1, 0, 2, 3), 0.0), Order((0, 1, 3, 2), -1.0)])
    likely, other = 1 / (1 + exp(-1)), 1 / (1 + exp(1))
    assert {order: exp(path["order-logprob"]) for order, path in paths.items()} == pytest.approx(
        {
            (1, 0, 2, 3): likely * likely,
            (1, 0, 3, 2): likely * other,
            (0, 1, 2, 3): other * likely,
            (0, 1, 3, 2): other * other,
        }
    )
    assert [paths[order]["order-skips"] for order in sorted(paths)] == [0, 1, 1, 2]


def test_a_crowded_graph_keeps_the_first_orders_and_reads_each_word_once():
    pick = random.Random(0)
    orders = [Order(tuple(pick.sample(range(7), 7)), -at) for at in range(MAX_ORDERS)]
    paths = paths_of(orders)
    assert {order.positions for order in orders[:MOST_NODES_ABREAST]} <= paths.keys()
    assert all(sorted(order) == [*range(7)] for order in paths)
    assert len({frozenset(order[:3]) for order in paths}) <= MOST_NODES_ABREAST


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return Toy(tmp_path_factory.mktemp("toy"), 0)


@pytest.fixture(scope="module")
def searchers(toy):
    """One that searches the graph, and one that takes the words as they come."""
    in_order = toy.searcher("tuple", WEIGHTS, table_limit=2, distortion_limit=0)
    return ReorderingSearcher(toy.draft, "tuple"), in_order


@pytest.mark.parametrize("source", ["A", "BA", "CBDA", "ABCBD"])
def test_tuple_gives_the_best_translations_of_all_the_orders(toy, searchers, source):
    graph, in_order = searchers
    patterns = PatternModel(toy.draft, prefix=PATTERNS)
    [orders] = patterns.orders(SOURCE.encode([source]), [source], MAX_ORDERS)
    expected = []
    for order, features in paths_of(orders).items():
        [one] = in_order.search([Sentence(tuple(source[at] for at in order))], 30, **WIDE)
        own = sum(WEIGHTS[name] * value for name, value in features.items())
        expected += ((tuple(one.hypothesis(at)), one.scores[at] + own) for at in range(len(one)))
    [nbest] = graph.search([Sentence(tuple(source))], 30, **WIDE)
    assert_lists_the_best(nbest, expected, 30)


def test_links_and_markers_point_into_the_sentence_as_it_was_given(searchers):
    sentence = Sentence(("B", "A", "C", "<num>"), (Span(3, "7"),))
    [nbest, empty] = searchers[0].search([sentence, Sentence(())])
    assert (nbest.hypothesis(0), nbest.alignment(0)) == (["a", "b", "c", marker(3)], [1, 0, 2, 3])
    assert empty.hypothesis(0) == []


def test_the_longest_sentence_is_translated_and_a_longer_one_refused(toy, searchers):
    [nbest] = searchers[0].search([Sentence(toy.sentence(MAX_SENTENCE_TOKENS, "ABCD"))])
    assert sorted(nbest.alignment(0)) == [*range(MAX_SENTENCE_TOKENS)]
    with pytest.raises(InputError, match="split it"):
        searchers[0].search([Sentence(("A",) * (MAX_SENTENCE_TOKENS + 1))])
