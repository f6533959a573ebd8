"""All sentences are model-written."""

import pytest

from motet_models.bundle import Bundle
from motet_services.normalizer.chat.reader import ChatReader
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import Markup
from motet_shared.languages import language
from motet_shared.text.markup.blocks import TextBlock
from tests.normalizing import echo, finish, prepare, random_texts


@pytest.fixture(scope="module")
def normalizers(models):
    return {pair[:2]: Normalizer(Bundle.open(models / pair)) for pair in ("zh-en", "en-zh")}


def respell(code, text):
    return ChatReader(language(code), None).respell(TextBlock(text), []).text


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "pls dont knock, im asleep", "please don't knock, I'm asleep"),
        ("en", "I CANT SWIM and it wont open", "I can't SWIM and it won't open"),
        ("en", "Ill pay now, id like a bag", "I'll pay now, I'd like a bag"),
        ("en", "were leaving. well take two", "we're leaving. we'll take two"),
        ("en", "its too loud, lets go", "it's too loud, let's go"),
        ("en", "r u in ur rm? ur welcome", "are you in your room? you're welcome"),
        ("en", "tea w/o milk 2nite, thx", "tea without milk tonight, thanks"),
        ("en", "rm 214 in 5mins bc its cold", "room 214 in 5 minutes because it's cold"),
        ("zh", "房间里木有毛巾 咋办", "房间里没有毛巾 怎么办"),
        ("zh", "有空房不", "有空房吗"),
        ("zh", "这个菜辣不辣", "这个菜是不是辣"),
        ("zh", "你带没带护照？", "你有没有带护照？"),
        ("zh", "车到了没", "车到了吗"),
        ("zh", "这个多钱", "这个多少钱"),
        ("zh", "免贵姓高", "我姓高"),
    ],
)
def test_chat_words_are_respelt(code, text, expected):
    assert respell(code, text) == expected


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "I feel ill. Well, show your ID. They were leaving, and were lost."),
        ("en", "The hotel lets guests use its pool. Its very name is odd. Well done."),
        ("en", "Make a U turn, a u-turn or a u turn. Plan R is in 300 BC, at gate B4."),
        ("en", "No MSG at Wat Pho. It costs RM 50, as is his wont."),
        ("en", "See a.com/u/dont, `pls` and im@example.org, or run rm -rf."),
        ("zh", "他现在不在？去不去都行。能不能刷卡？"),
        ("zh", "这些树木有很多钱也买不到。令人咋舌。"),
        ("zh", "我不。为什么不？你不能说不。那么，这是什么"),
    ],
)
def test_clean_text_is_untouched(code, text):
    assert respell(code, text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("快叫医生 我朋友喘不上气", ["快叫医生。", "我朋友喘不上气。"]),
        ("你好 能刷卡吗 我没带现金", ["你好", "能刷卡吗？", "我没带现金。"]),
        ("你们 店 有 雨伞 吗", ["你们店有雨伞吗？"]),
        ("我想买 3 根 USB 插头。", ["我想买<number>根<name>插头。"]),
        ("我不知道他在哪里", ["我不知道他在哪里。"]),
        ("我想买几瓶水", ["我想买几瓶水。"]),
        ("什么都可以", ["什么都可以"]),
        ("早餐几点开始", ["早餐几点开始？"]),
        ("客房服务", ["客房服务"]),
    ],
)
def test_chinese_clauses_and_final_marks(normalizers, text, expected):
    assert ["".join(one.tokens) for one in prepare(normalizers["zh"], text).sentences] == expected


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("hi is the pool open", "?"),
        ("wheres my bag", "?"),
        ("how much is it", "?"),
        ("i need a towel", "."),
        ("do not disturb", "."),
        ("what a nice room it is", "."),
        ("Room service", "service"),
        ("How to Find Your Room", "room"),
        ("Help", "help"),
        ("I need these:", ":"),
    ],
)
def test_english_final_marks(normalizers, text, last):
    assert prepare(normalizers["en"], text).sentences[0].tokens[-1] == last


def test_a_supplied_question_mark_or_comma_shows_and_a_full_stop_does_not(normalizers):
    lists = ["hello ."], ["can i pay by card ."], ["the shop is shut ."]
    finished = finish(normalizers["zh"], "你好 能刷卡吗 商店关门了", *lists)
    assert finished.text == "Hello, can I pay by card? The shop is shut"


@pytest.mark.parametrize("option", ["split", "punctuate"])
def test_marks_are_supplied_only_if_wanted(normalizers, option):
    (sentence,) = prepare(normalizers["zh"], "你好 能刷卡吗", **{option: False}).sentences
    assert sentence.tokens[-1] == "吗"


def test_markup_and_text_follow_the_respelling(normalizers):
    text = "idk, <b>pls</b> <img src=a> dont <i>go</i>"
    document = prepare(normalizers["en"], text, markup=Markup("html"))
    assert document.sentences[0].text == "I don't know, please \ufffc don't go."
    output = echo(normalizers["en"], document)
    assert "<b>please</b>" in output
    assert output.endswith("<i>go</i>")
    assert "<img src=a>" in output


def test_a_glossary_term_is_not_respelt(normalizers):
    (sentence,) = prepare(normalizers["en"], "use thx.", glossary=(("thx", "THX音效"),)).sentences
    assert [span.text for span in sentence.spans] == ["THX音效"]


def test_any_text_keeps_its_spans_in_step(normalizers):
    texts = random_texts(400)
    for before, after in zip(texts[::2], texts[1::2], strict=True):
        for normalizer in normalizers.values():
            document = prepare(normalizer, f"{before} **u dont** 咋办 钱女士 吗 Mr. Li {after}")
            assert echo(normalizer, document).count("**") % 2 == 0
            for sentence, layout in zip(document.sentences, document.layouts, strict=True):
                assert len(sentence.tokens) == len(layout.written)
                assert sentence.text.count("\ufffc") == len(sentence.spans)
