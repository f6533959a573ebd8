import random

import pytest

from motet_models.speech.line import TranscriptLine
from motet_services.normalizer.speech.languages import speech_rules
from motet_shared.languages import language


def likeliest(code, text):
    return [
        each.forms[0]
        for each in speech_rules(code).find_numbers(TranscriptLine(text, language(code)).words)
    ]


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("room two two five", ["225"]),
        ("room two fifteen", ["215"]),
        ("at seven thirty", ["7:30"]),
        ("at thirteen oh seven", ["13:07"]),
        ("in nineteen seventy seven", ["1977"]),
        ("oh one two double five", ["01255"]),
        ("four point five stars", ["4.5"]),
        ("five dollars and fifty cents", ["$5.50"]),
        ("twenty percent", ["20%"]),
        ("three million people", ["3 million"]),
        ("the twenty first", ["21st"]),
        ("t r six nine one four", ["TR6914"]),
        ("from two to five", ["2", "5"]),
        ("between two hundred and three hundred", ["200", "300"]),
        ("between one thousand and twelve hundred", ["1000", "1200"]),
        ("two million three hundred thousand and five", ["2,300,005"]),
        ("two trillion", ["2 trillion"]),
        ("a point a dollar", []),
    ],
)
def test_english(said, typed):
    assert likeliest("en", said) == typed


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("电话是零幺二二三", ["01223"]),
        ("十七点四十五分", ["17:45"]),
        ("星期一十七点零五分", ["17:05"]),
        ("四点五分", ["4.5"]),
        ("三百五", ["350"]),
        ("一千零十", ["1010"]),
        ("三十五亿元", ["35 亿"]),
        ("百分之二十", ["20%"]),
        ("七CW二TP", ["7cw2tp"]),
        ("三四个人千万别去九寨沟", []),
    ],
)
def test_chinese(said, typed):
    assert likeliest("zh", said) == typed


@pytest.mark.parametrize(("code", "gap", "largest"), [("en", " ", 999_999), ("zh", "", 99_999)])
def test_a_number_that_is_said_reads_back(code, gap, largest):
    values = [*range(1200), *random.Random(0).sample(range(largest), 500)]
    for value in values:
        said = gap.join(speech_rules(code).spell_number(str(value)))
        typed = [form.replace(",", "").replace(" 万", "0000") for form in likeliest(code, said)]
        assert typed == [str(value)], said
