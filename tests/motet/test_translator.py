import asyncio

import pytest

from motet import InputError, Recognized, Translator, Utterance
from motet_shared.text.inset_keys import INSET_KEY


@pytest.fixture(scope="module")
def translator(models):
    with Translator(models) as translator:
        yield translator


def test_one_text_or_many(translator):
    assert translator.translate("谢谢。", "zh", "en") == "Thank you."
    assert translator.translate(iter(["Hello.", ""]), "en", "zh", "fast") == ["你好。", ""]


def test_it_works_inside_a_running_loop(translator):
    async def as_in_a_notebook():
        return translator.translate("谢谢。", "zh", "en")

    assert asyncio.run(as_in_a_notebook()) == "Thank you."


def test_a_lone_surrogate_is_refused(translator):
    with pytest.raises(InputError, match="surrogate"):
        translator.translate("\ud800", "zh", "en")


def test_a_closed_translator_says_so(models):
    translator = Translator(models)
    translator.close()
    with pytest.raises(InputError, match="closed"):
        translator.translate("谢谢。", "zh", "en")


def test_it_takes_the_options_of_the_api(translator):
    options = {"format": "html", "glossary": {"茶": "Oolong"}}
    assert (
        translator.translate("<p>我喜欢茶。</p>", "auto", "en", **options)
        == "<p>I like Oolong.</p>"
    )
    [full] = translator.translations(
        "纽约的车站很安静。", "auto", "en", alternatives=2, explain=True
    )
    assert len({full.text, *full.alternatives}) == 3
    assert full.detected.language == "zh"
    assert "station" in full.explanation.sentences[0].translation.words


def test_an_utterance_is_speech(translator):
    heard = Utterance((Recognized("uh thank you"),))
    assert translator.translate(heard, "en", "zh") == "谢谢。"
    assert translator.normalize(heard, "en", "zh")[0].text == "Thank you."


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        ([None], {}, "NoneType"),
        (Utterance(()), {}, "no hypothesis"),
        ("a", {"format": "pdf"}, "pdf"),
    ],
)
def test_bad_arguments_are_named(translator, texts, options, cause):
    with pytest.raises(InputError, match=cause):
        translator.translate(texts, "zh", "en", **options)


@pytest.mark.parametrize(
    ("text", "format", "source", "target"),
    [
        ("我喜欢“茶”。", "text", "“茶”", '"tea"'),
        ("我喜欢《茶[北京]》（茶）。", "text", "《茶[北京]》", "["),
        ("我喜欢“茶<img alt='北京'>”。", "html", "“茶<img alt='北京'>”", "<img"),
        ("我喜欢{n, plural, other {茶}}。", "text", "{n, plural, other {茶}}", "{tea}"),
    ],
)
def test_what_is_translated_apart_is_explained_in_words(translator, text, format, source, target):
    [done] = translator.translations(text, "zh", "en", format=format, explain=True, alternatives=3)
    sentence = done.explanation.sentences[0]
    assert source in sentence.source
    assert any(target in word and word in done.text for word in sentence.translation.words)
    assert not INSET_KEY.search(repr(done))
