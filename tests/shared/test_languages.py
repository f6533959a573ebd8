import subprocess
import sys

import pytest

from motet_shared.errors import InputError
from motet_shared.languages import language, parse_pair, resolve_language
from motet_shared.text import target_tokens
from tests.requirements import require_module


def source_tokens(code, text):
    return " ".join(token for _, token in language(code).source_tokens(text))


@pytest.mark.parametrize("code", ["zh", "ZH-cn", "zh_Hans", "zh-Hant-TW", "zt", "cmn", " zh "])
def test_spellings_of_a_code(code):
    assert resolve_language(code) == "zh"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("eng_Latn", "en"),
        ("zho", "zh"),
        ("ger", "de"),
        ("arb", "ar"),
        ("iw", "he"),
        ("ca-ES", "ca"),
        ("zh-yue", "yue"),
        ("fil", "tl"),
        ("epo", "eo"),
        ("xx", "xx"),
        ("und", "und"),
    ],
)
def test_codes_of_other_standards(code, expected):
    assert resolve_language(code) == expected


@pytest.mark.parametrize("code", ["", "e", "english", "en-", "../en", "中文"])
def test_malformed_codes_are_refused(code):
    with pytest.raises(InputError, match="not a language code"):
        resolve_language(code)


@pytest.mark.parametrize("pair", ["zh-en", "ZH-EN", "zh_CN-en_US", "zh-Hans-en", "zh-CN-en-US"])
def test_spellings_of_a_pair(pair):
    assert parse_pair(pair) == ("zh", "en")


@pytest.mark.parametrize("pair", ["zh", "zh-", "zh-en-fr", "en-en", "zh en"])
def test_malformed_pairs_are_refused(pair):
    with pytest.raises(InputError, match="source-target"):
        parse_pair(pair)


@pytest.mark.parametrize(
    ("code", "text", "tokens"),
    [
        ("en", "I don’t know Tom's O'Brien.", "I don 't know Tom 's O'Brien ."),
        ("en", "Mr. Li, No. 5, U.S. at 9:30 a.m.", "Mr. Li , No. 5 , U.S. at 9:30 a.m."),
        ("en", "No. It's 1,000.50 (-5%)...", "No . It 's 1,000.50 ( -5% ) ..."),
        ("en", "J. K. Rowling has plan B. It works", "J. K. Rowling has plan B . It works"),
        ("en", "“a\u00a0well-known cafe\u0301”", '" a well-known café "'),
        ("en", "in\u200bvisi\u00adble", "invisible"),
        ("zh", "我們學習英語。", "我们 学习 英语 。"),
        ("zh", "妳看著甚麼?", "你 看着 什么 ？"),
        ("zh", "著名的名著", "著名 的 名著"),
        ("zh", "用ｉＰｈｏｎｅ，１２：３０见", "用 iPhone ， 12:30 见"),
        ("zh", "是-5度，9点-11点", "是 -5 度 ， 9 点 - 11 点"),
        ("it", "Dov'è l'acqua?", "Dov' è l' acqua ?"),
        ("th", "ดีมาก", "ดี ม า ก"),
        ("ar", "وَالكِتَابُ إلى المدرسة?", "و ال كتاب الي ال مدرسة ؟"),
        ("es", "¿Está Ud. aquí?", "¿ Está Ud. aquí ?"),
        ("it", "L’acqua del sig. Rossi", "L' acqua del sig. Rossi"),
        ("th", "ฉันชอบ", "ฉั น ช อ บ"),
        ("hi", "नमस्ते दुनिया।", "नमस्ते दुनिया ।"),
        ("xx", "One, two.", "One , two ."),
    ],
)
def test_source_tokens(code, text, tokens):
    assert source_tokens(code, text) == tokens


def test_japanese_source_tokens():
    require_module("fugashi")
    require_module("unidic_lite")
    assert source_tokens("ja", "私はコーヒーが好き。") == "私 は コーヒー が 好き 。"


def test_chinese_is_written_as_characters_around_whole_words_and_numbers():
    assert target_tokens("zh", "我們用WiFi,要3.5元") == [
        "我",
        "们",
        "用",
        "wifi",
        "，",
        "要",
        "3.5",
        "元",
    ]


def test_bleu_tokenizers():
    codes = ["zh", "en", "ja", "xx"]
    assert [language(code).bleu_tokenizer for code in codes] == ["zh", "13a", "char", "13a"]


def test_naming_a_language_loads_no_tokeniser():
    script = (
        "import sys; from motet_shared.languages import language; print(language('zh').name, "
        "{'regex', 'rjieba', 'opencc'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "Chinese set()\n"


@pytest.mark.parametrize(
    ("code", "word", "known", "pieces"),
    [
        ("zh", "火车站台票", "火车 站台 票", "火车 站台 票"),
        ("en", "sea-berries", "sea berry", "sea berry"),
        ("en", "jean-luc", "jean", ""),
        ("es", "llamarnos", "llamar", "llamar"),
        ("it", "vederti", "vedere", "vedere"),
        ("ar", "وكتابها", "و كتاب ها", "و كتاب ها"),
    ],
)
def test_an_unknown_word_is_cut_into_known_ones(code, word, known, pieces):
    assert language(code).split_unknown(word, known.split().__contains__) == pieces.split()


@pytest.mark.parametrize(
    ("word", "pieces"),
    [
        ("unsafe", ["not", "safe"]),
        ("non-refundable", ["not", "refundable"]),
        ("unwashed", ["not", "wash"]),
        ("wash-free", ["without", "wash"]),
        ("unwash", []),
        ("nonzorbing", []),
    ],
)
def test_a_negative_affix_of_an_unknown_word_becomes_a_word(word, pieces):
    assert language("en").split_unknown(word, {"safe", "refundable", "wash"}.__contains__) == pieces


def test_free_after_an_allergen_gets_its_hyphen():
    tokens = language("en").source_tokens("Is the Gluten free bread free?")
    assert [token for _, token in tokens] == ["Is", "the", "Gluten-free", "bread", "free", "?"]


def test_a_long_run_of_marks_is_composed_in_pieces():
    unified = language("en").unify("a" + "\u0301\u0323" * 49_999)
    assert unified[0] == "ạ"
    assert len(unified) == 99_998
