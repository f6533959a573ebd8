import pytest

from motet.translator import Translator
from motet_models.bundle import Bundle
from motet_services.normalizer.service import Normalizer
from tests.normalizing import prepare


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


def test_words_are_dropped_only_on_request(normalizer):
    assert "<name>" in prepare(normalizer, "王小虎喜欢茶").sentences[0].tokens
    dropped = prepare(normalizer, "王小虎喜欢茶", drop_unknown=True)
    assert dropped.sentences[0].tokens == ("喜欢", "茶")
