from dataclasses import replace
from types import SimpleNamespace

import pytest

from motet.translator import Translator
from motet_models.bundle import Bundle
from motet_services.normalizer.service import Normalizer
from motet_services.normalizer.unknown import UnknownWordHandler, Word
from motet_shared.languages import language
from tests.normalizing import finish, prepare


@pytest.fixture(scope="module")
def normalizer(models):
    return Normalizer(Bundle.open(models / "zh-en"))


@pytest.mark.parametrize(
    ("pair", "text", "expected"),
    [
        ("zh-en", "我喜欢榴莲。", "durian"),
        ("zh-en", "我想去哥本哈根。", "Copenhagen"),
        ("zh-en", "王小虎喜欢茶。", "Wang Xiaohu"),
        ("en-zh", "I like giraffes.", "长颈鹿"),
        ("en-zh", "I like Zorblat.", "Zorblat"),
    ],
)
def test_words_outside_the_corpus_are_translated(models, pair, text, expected):
    with Translator(models) as translator:
        assert expected in translator.translate(text, *pair.split("-"), strategy="fast")


def test_unknown_words_are_reported(normalizer):
    document = prepare(normalizer, "我喜欢榴莲。")
    assert document.sentences[0].tokens == ("我", "喜欢", "榴莲", "。")
    assert document.layouts[0].unknown == (2,)


@pytest.mark.parametrize("text", ["她没发。", "我要五张。"])
def test_a_word_with_a_negation_or_a_number_is_no_name(normalizer, text):
    assert not prepare(normalizer, text).sentences[0].spans


def test_words_are_dropped_only_on_request(normalizer):
    assert "<name>" in prepare(normalizer, "王小虎喜欢茶").sentences[0].tokens
    dropped = prepare(normalizer, "王小虎喜欢茶", drop_unknown=True)
    assert dropped.sentences[0].tokens == ("喜欢", "茶")


def test_a_word_whose_pieces_are_known_is_not_dropped(normalizer):
    assert "没" in prepare(normalizer, "她没发。", drop_unknown=True).sentences[0].tokens


def test_a_particle_without_a_rule_is_left_out(models):
    handler = UnknownWordHandler.load(Bundle.open(models / "zh-en"), language("zh"), language("en"))
    known = SimpleNamespace(has_rule="护照".__eq__, was_seen="护照".__eq__)
    handler = replace(handler, known=known)
    assert handler.resolve(Word("", "吗"), drop=False) == []
    assert [word.written for word in handler.resolve(Word("", "护照吗"), drop=False)] == ["护照"]
    assert not any(word.span for word in handler.resolve(Word("", "六百"), drop=False))
    assert handler.resolve(Word("", "不"), drop=False) == [Word("", "不", is_unknown=True)]


def test_output_has_mainland_words_and_names_take_the_script(models):
    normalizer = Normalizer(Bundle.open(models / "en-zh"))
    hypothesis = ["<0> 坐 计 程 车 。"]
    assert finish(normalizer, "Ms. Zhang rides.", hypothesis).text == "张女士坐出租车。"
    assert finish(normalizer, "Ms. Zhang rides.", ["<0> 。"], script="Hant").text == "張女士。"
