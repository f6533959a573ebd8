import pytest
from typer.testing import CliRunner

from motet import InputError, Translator
from motet.cli import build_app
from tests.corpus import dialogue_pairs


@pytest.fixture(scope="module")
def translator(models):
    with Translator(models) as translator:
        yield translator


@pytest.fixture
def memory(translator, tmp_path):
    return translator.memory("own", tmp_path / "store")


@pytest.mark.parametrize("strategy", ["fast", "best", "phrase", "btg-bound"])
def test_a_new_phrase_is_used_in_another_sentence(translator, memory, strategy):
    pairs = [
        ("我们想去滑雪场。", "We want to go to the ski resort."),
        ("滑雪场在哪里？", "Where is the ski resort?"),
    ]
    memory.add(pairs, "zh", "en")
    text = translator.translate("汤姆在滑雪场工作。", "zh", "en", strategy, memory=memory)
    assert "ski resort" in text
    memory.add([(target, source) for source, target in pairs], "en", "zh")
    assert "滑雪" in translator.translate(
        "Tom works at the ski resort.", "en", "zh", strategy, memory=memory
    )


def test_a_near_match_lends_no_number(translator, memory):
    memory.add([("他们今晚需要12个房间。", "They need rooms tonight, 24 beds.")], "zh", "en")
    text = translator.translate("他们今晚需要5个房间。", "zh", "en", memory=memory)
    assert [word for word in text.split() if word[0].isdigit()] == ["5"]


def test_an_unrelated_memory_changes_nothing(translator, memory):
    texts = [source for source, _ in dialogue_pairs(60)]
    memory.add([("下雨了。", "It is raining."), ("风很大吗？", "Is it windy?")], "zh", "en")
    assert translator.translate(texts, "zh", "en", memory=memory) == translator.translate(
        texts, "zh", "en"
    )


def test_the_command_line_shares_a_store_with_python(translator, memory, tmp_path):
    def motet(*arguments):
        words = ["memory", *map(str, arguments), "--store", str(tmp_path / "store")]
        return CliRunner().invoke(build_app(), words, catch_exceptions=False).stdout

    pair, file = ("--pair", "zh-en"), tmp_path / "pairs.tmx"
    key = motet("add", "first", "你好。", "Howdy.", *pair).strip()
    motet("export", "first", file, *pair)
    with pytest.raises(InputError, match="exists"):
        motet("export", "first", file, *pair)
    motet("import", "own", file, *pair)
    motet("delete", "first")
    assert motet("list").split()[3:] == ["own", "zh-en", "1"]
    assert motet("search", "own", "howdy") == f"{key}\tzh-en\t你好。\tHowdy.\n"
    assert translator.translate("你好。", "zh", "en", memory=memory) == "Howdy."
    motet("remove", "own", key)
    assert translator.translate("你好。", "zh", "en", memory=memory) == "Hello."
