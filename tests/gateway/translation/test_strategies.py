from motet_gateway.translation.strategies import answer_names, list_size, sized_for
from motet_shared.strategy import Decoding, Step, Strategy

STRATEGY = Strategy(
    (Decoding("a", 50), Decoding("b", 50)),
    (
        Step("rescorer", "rescore", ("a",), "a+", keep=10),
        Step("rescorer", "rescore", ("b",), "b+", keep=10),
        Step("combiner", "mbr", ("a+", "b+"), "both", keep=20),
    ),
)


def test_a_missing_list_gives_way_to_its_inputs():
    assert answer_names(STRATEGY)[:5] == ["both", "a+", "a", "b+", "b"]


def test_alternatives_size_only_the_answer():
    sized = sized_for(STRATEGY, list_size(10))
    assert (sized.decodings, sized.steps[:2]) == (STRATEGY.decodings, STRATEGY.steps[:2])
    assert sized.steps[2].keep > 20
    assert sized_for(Strategy((Decoding("a"),)), list_size(2)).decodings[0].nbest > 2
