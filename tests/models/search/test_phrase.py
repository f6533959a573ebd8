import pytest

from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_shared.sentence import Sentence
from tests.models.search.toy import UNBOUNDED, Toy, assert_lists_the_best, weighted


def every_derivation(toy, source, settings):
    weights = settings.weights

    def extend(todo, last_start, last_end, last_rule, words, score):
        if not todo:
            yield words, score + weights["lm"] * toy.lm_score(words)
        for start in todo[: settings.ibm_window]:
            for end in range(start + 1, len(source) + 1):
                jump_back = 0 if start == todo[0] else end - todo[0]
                jump = abs(start - last_end)
                if end - 1 not in todo or max(jump, jump_back) > settings.distortion_limit:
                    break
                orientation = 0 if jump == 0 else 1 if end == last_start else 2
                rest = [position for position in todo if not start <= position < end]
                for rule in toy.options(source[start:end]):
                    features = rule.features | {"distortion": -jump}
                    features[REORDERING_FEATURES[orientation]] = rule.reordering[orientation]
                    if last_rule:
                        forward = 3 + orientation
                        features[REORDERING_FEATURES[forward]] = last_rule.reordering[forward]
                    total = score + weighted(features, weights)
                    yield from extend(rest, start, end, rule, words + rule.target, total)

    return extend(list(range(len(source))), None, 0, None, (), 0.0)


@pytest.mark.parametrize(
    ("seed", "order", "distortion_limit", "ibm_window"),
    [(0, 3, 6, 6), (1, 5, 3, 6), (2, 2, 6, 2), (3, 4, 0, 4), (4, 1, 2, 4), (5, 3, 4, 3)],
)
def test_an_unbounded_beam_equals_brute_force(tmp_path, seed, order, distortion_limit, ibm_window):
    toy = Toy(tmp_path, seed, order)
    searcher = toy.searcher("phrase", distortion_limit=distortion_limit, ibm_window=ibm_window)
    sources = [toy.sentence(length) for length in (1, 2, 3, 4, 4, 5, 5)]
    lists = searcher.search([Sentence(source) for source in sources], 60, **UNBOUNDED)
    for source, nbest in zip(sources, lists, strict=True):
        assert_lists_the_best(nbest, every_derivation(toy, source, searcher.settings), 60)


def test_coverage_moves_on_past_64_words(tmp_path):
    toy = Toy(tmp_path, 0)
    source = tuple(f"w{position}" for position in range(200))
    [nbest] = toy.searcher("phrase", distortion_limit=62).search([Sentence(source)], 20)
    assert len(nbest) == 20
    assert nbest.hypothesis(0) == list(source)
    assert all(sorted(nbest.alignment(rank)) == list(range(200)) for rank in range(20))
