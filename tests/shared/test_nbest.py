import numpy as np

from motet_shared.nbest import NBest, merge


def listed(texts, **features):
    words = [text.split() for text in texts]
    nbest = NBest.of(words, links=[[len(word) for word in one] for one in words])
    return nbest.with_features(list(features), np.array(list(features.values()), float).T)


def texts(nbest):
    return [" ".join(nbest.hypothesis(rank)) for rank in range(len(nbest))]


def test_take_carries_links_and_features():
    taken = listed(["a bb", "", "ccc a"], f=[1, 2, 3]).take([2, 1, 0])
    assert texts(taken) == ["ccc a", "", "a bb"]
    assert [taken.alignment(rank) for rank in range(3)] == [[3, 1], [], [1, 2]]
    assert taken.features.tolist() == [[3], [2], [1]]


def test_ranking_is_stable_and_ignores_features_without_weights():
    ranked = listed(["a", "b", "c"], f=[1, 2, 1], g=[0, 0, 9]).ranked({"f": 2, "h": 1}, keep=2)
    assert texts(ranked) == ["b", "a"]
    assert ranked.scores.tolist() == [4, 2]


def test_a_feature_replaces_one_of_the_same_name():
    nbest = listed(["a"], f=[1], g=[2]).with_features(["f"], np.array([[3.0]]))
    assert dict(zip(nbest.names, nbest.features[0], strict=True)) == {"f": 3, "g": 2}


def test_merge_keeps_distinct_hypotheses_and_shared_features():
    first = listed(["a bb", ""], own=[0, 0], f=[1, 2])
    second = listed(["bb a", "", "a bb"], f=[3, 4, 5], other=[0, 0, 0])
    merged, rows = merge([first, second])
    assert texts(merged) == ["a bb", "", "bb a"]
    assert [one.tolist() for one in rows] == [[0, 1], [2, 1, 0]]
    assert (merged.names, merged.features.tolist()) == (("f",), [[1], [2], [3]])
    assert merged.alignment(2) == [2, 1]
