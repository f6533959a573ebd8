"""Cleaning keeps every negation, number, unit and word, whatever stands around it."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from motet_shared.languages import language
from motet_shared.meaning.chinese import ChineseRules
from motet_shared.meaning.english import EnglishRules
from motet_shared.meaning.facts import NEGATION
from motet_shared.numerals.finder import QuantityFinder
from motet_shared.speech import SpeechOptions, Utterance

seeded = settings(max_examples=150, derandomize=True, database=None, deadline=None)


def one_of(words):
    return st.sampled_from(words.split())


def some(words, gap):
    return st.lists(one_of(words), max_size=3).map(gap.join)


# With fillers, misheard words, and words that sound like a negation or a number.
ENGLISH = some("i we you can eat like the tea cofee is uh um nuts know knot note nun tent ate", " ")
CHINESE = some("我 你 喜欢 茶 是 的 啊 呃 那个 布 部 眉 咖啡 吃 想 去 了 事 为", "")


def clean(normalizers, code, *pieces):
    heard = Utterance.of((" " * (code == "en")).join(filter(None, pieces)))
    return normalizers[code].normalize(SpeechOptions(), [heard])[0].texts[0].text


def negations(rules, text):
    return sum(fact.kind == NEGATION for fact in rules.stated(rules.plain(text)))


def values(source, target, text):
    return [
        span.value
        for span in QuantityFinder(*(language(c).numerals for c in (source, target)))(text)
    ]


@seeded
@given(
    ENGLISH, one_of("cant dont wont isnt didnt can't not never without nothing neither"), ENGLISH
)
def test_an_english_negation_stays(normalizers, before, negation, after):
    cleaned = clean(normalizers, "en", before, negation, after)
    assert (
        re.findall("[a-z]+", cleaned.lower().replace("'", "")).count(negation.replace("'", "")) == 1
    )


@seeded
@given(ENGLISH, one_of("unlike unkind nonsmoking sugarless disliked impossible"), ENGLISH)
def test_a_negative_affix_stays(normalizers, before, word, after):
    assert word in clean(normalizers, "en", before, word, after).lower()


@seeded
@given(CHINESE, one_of("不 没 别 未 无 勿 没有 禁止"), CHINESE)
def test_a_chinese_negation_stays(normalizers, before, negation, after):
    assert negation in clean(normalizers, "zh", before, negation, after)


@seeded
@given(ENGLISH, ENGLISH, CHINESE, CHINESE)
def test_no_negation_or_number_is_added(normalizers, first, second, third, fourth):
    english, chinese = (
        clean(normalizers, "en", first, second),
        clean(normalizers, "zh", third, fourth),
    )
    assert negations(EnglishRules(), english) == negations(ChineseRules(), chinese) == 0
    assert not re.search(r"\d|(?i:\b(?:ten|eight|nine)\b)", english + chinese)


@seeded
@given(
    ENGLISH,
    st.sampled_from(["five", "twenty five", "two hundred", "half a", "two and a half", "12"]),
    one_of("mm cm mg ml km kilos grams feet inches degrees liters yuan euros cents"),
    ENGLISH,
)
def test_an_english_amount_keeps_its_value_and_unit(normalizers, before, amount, unit, after):
    [value] = values("en", "zh", f"{amount} {unit}")
    cleaned = clean(normalizers, "en", before, amount, unit, after)
    assert values("en", "zh", cleaned) == [value], cleaned


@seeded
@given(
    CHINESE,
    one_of(
        "五十元 三块五 四斤 十毫克 一米八五 一个半小时 两天半"
        " 八五折 三分之二 三四天 七点半 差十分八点"
    ),
    CHINESE,
)
def test_a_chinese_value_stays(normalizers, before, said, after):
    cleaned = clean(normalizers, "zh", before, said, after)
    assert values("zh", "en", cleaned) == values("zh", "en", before + said + after)


@seeded
@given(CHINESE, one_of("余额 金额 额外 额度 名额 天天 常常 酒店店长 银行行长 会议议程"), CHINESE)
def test_no_part_of_a_chinese_word_is_dropped(normalizers, before, word, after):
    assert word in clean(normalizers, "zh", before, word, after)
