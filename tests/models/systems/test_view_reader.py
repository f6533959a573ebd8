import pytest

from motet_models.bundle import Bundle
from motet_models.systems.view_reader import ViewReader
from motet_models.views import view_class
from motet_services.normalizer.service import Normalizer
from tests.normalizing import prepare


@pytest.fixture(scope="module")
def read(models):
    bundle = Bundle.open(models / "zh-en")
    normalizer = Normalizer(bundle)

    def read(view, text):
        sentences = prepare(normalizer, text).sentences
        reader = ViewReader(bundle, view_class(view)(bundle), lambda token: True)
        [sentence], [viewed] = reader.read(sentences)
        return " ".join(f"{token}@{at}" for token, at in viewed), len(sentence.spans)

    return read


@pytest.mark.parametrize(
    ("view", "text", "expected", "spans"),
    [
        ("pinyin", "马莉喜欢茶。", "mali@0 xihuan@1 cha@2 。@3", 0),
        ("char-pinyin", "马莉喜欢茶。", "ma@0 li@0 xi@1 huan@1 cha@2 。@3", 0),
        pytest.param("pinyin", "互照在哪里？", "huzhao@0 zai@2 nali@3 ？@4", 0, id="pieces"),
        pytest.param("pinyin-tones", "王小虎来。", "<name>@0 lai2@1 。@2", 1, id="no homophone"),
        pytest.param(
            "characters", "马莉的茶。", "<name>@0 的@1 茶@2 。@3", 1, id="known characters"
        ),
    ],
)
def test_a_view_gets_the_unknown_words_that_it_knows(read, view, text, expected, spans):
    assert read(view, text) == (expected, spans)
