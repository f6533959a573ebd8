import pytest

from motet_shared.languages.detection import detect_language


@pytest.mark.parametrize(
    ("text", "among", "expected"),
    [
        ("早上好。", "en zh", "zh"),
        ("Good night.", "zh en", "en"),
        ("GOOD NIGHT", "zh en", "en"),
        ("Apple Watch Series多少钱", "en zh", "zh"),
        ("看 https://example.com/a/long/path of", "en", "en"),
        ("请看 https://example.com/a/long/english/path", "en zh", "zh"),
        ("What does the word 你好 mean?", "zh en", "en"),
        ("私は学生です。", "zh ja en", "ja"),
        ("我们是学生。", "ja zh en", "zh"),
        ("¿Dónde está la estación?", "en it es", "es"),
        ("Dov'è la stazione dei treni?", "en es it", "it"),
        ("Where is the station?", "es it en", "en"),
        ("أين المحطة؟", "en ar", "ar"),
    ],
)
def test_detects_among_the_given_languages(text, among, expected):
    detection = detect_language(text, among.split())
    assert detection.language == expected
    assert 0 < detection.confidence <= 1


@pytest.mark.parametrize("text", ["", " 42 ", "😀", "www.example.com", "π", "(´・ω・`)"])
def test_no_words_give_no_answer(text):
    assert detect_language(text, ["en", "zh"]) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Le chat est sur la table.", "fr"),
        ("Merci beaucoup", "fr"),
        ("Wo ist der Bahnhof", "de"),
        ("Nie rozumiem tego.", "pl"),
        ("東京駅はどこですか", "ja"),
        ("Я купил iPhone вчера", "ru"),
        ("안녕하세요", "ko"),
    ],
)
def test_a_language_that_is_not_served_is_named(text, expected):
    assert detect_language(text, ["en", "zh"]).language == expected


def test_short_chat_names_and_quotations_are_in_a_served_language():
    english = "k|brb gtg|hmm okie dokie|pls snd addr|ni hao|Buenos Aires|Bison is unique.|tiramisu"
    for text in [*english.split("|"), "What does ありがとう mean?"]:
        assert detect_language(text, ["en", "zh"]).language == "en", text
    for text in ["奈雪の茶", "我想去すき家吃饭", "OK啦"]:
        assert detect_language(text, ["en", "zh"]).language == "zh", text
