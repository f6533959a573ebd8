from collections import defaultdict

import pytest

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.dictionary.options import PINYIN, look_outside

CORPUS = [
    *[("我 喜欢 茶", "i like tea")] * 50,
    *[("前台 在 哪里", "where is reception")] * 5,
    ("他 起飞 了 吗", "has he checked the towels"),
    ("出租车 到 杭州", "a taxi to hangzhou"),
    ("行吗", "ok"),
]


def outside(pair, use_dictionary=True):
    sides = [[text.split() for text in side] for side in zip(*CORPUS, strict=True)]
    if pair == "en-zh":
        sides = [sides[1], [[*"".join(words)] for words in sides[0]]]
    words = [*map(Vocabulary.counted, sides)]
    corpus = tuple(map(Vocabulary.encode, words, sides))
    return look_outside(pair, corpus, words, use_dictionary)


def by_source(options, joint):
    found = defaultdict(list)
    for option in options:
        found[" ".join(option.source)].append(joint.join(option.target))
    return found


@pytest.fixture(scope="module")
def into_english():
    return outside("zh-en")


@pytest.fixture(scope="module")
def into_chinese():
    return by_source(outside("en-zh").options, "")


def test_a_word_is_offered_however_the_segmenter_cuts_it(into_english):
    options = by_source(into_english.options, " ")
    assert options["房卡"] == ["room card"]
    assert options["充电宝"] == options["充电 宝"] != []
    assert options["退房"] == ["check out"]
    assert "People 's Republic of China" in options["中华人民共和国"]


def test_only_a_well_known_word_is_left_to_the_corpus(into_english):
    options = by_source(into_english.options, " ")
    assert options["前台"]
    assert options["喜欢"] == ["like"]


def test_pairs_that_the_corpus_bears_out_are_aligned_with_it(into_english):
    assert (("出租车",), ("taxi",)) in into_english.attested
    assert (("前台",), ("stage",)) not in into_english.attested


def test_english_phrases_and_inflections_are_sources(into_chinese):
    assert "自来水" in into_chinese["tap water"]
    assert "前台" in into_chinese["front desk"]
    assert "入住" in into_chinese["check in"]
    assert "入住" in into_chinese["checked in"]
    assert "毛巾" in into_chinese["towels"]


def test_everyday_mainland_words_come_first(into_chinese):
    assert into_chinese["taxi"][0] == "出租车"
    assert into_chinese["software"][0] == "软件"


@pytest.mark.parametrize("use_dictionary", [True, False])
def test_pinyin_is_for_names_and_never_for_grammar(use_dictionary):
    options = outside("zh-en", use_dictionary).options
    spelt = {option.source[0] for option in options if option.origin == PINYIN}
    assert "杭州" in spelt
    assert spelt.isdisjoint({"吗", "了", "他", "行吗"})
