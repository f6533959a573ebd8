import random
from decimal import Decimal

import pytest

from motet_shared.languages import language
from motet_shared.numerals.values import Date, Number, Time
from motet_shared.text.protected import span_finders
from motet_shared.text.spans import find_spans


def spans(pair, text):
    return find_spans(text, span_finders(*map(language, pair.split("-"))))


def cases(table):
    return [tuple(part.strip() for part in line.split("=>")) for line in table.strip().splitlines()]


FROM_CHINESE = """
    花了35亿元 => 3.5 billion
    有３．５萬人 => 35,000
    1亿2000万 => 120 million
    2万5 => 25,000
    两万五 => 25,000
    三万零五 => 30,005
    一百二十三万四千五百六十七 => 1,234,567
    三点五亿 => 350 million
    1.2万亿 => 1.2 trillion
    30多万 => 300,000+
    3-5万 => 30,000-50,000
    3到5万 => 30,000 | 50,000
    从5000到2万 => 5000 | 20,000
    ¥35万 => ¥350,000
    ５０％和百分之三十 => 50% | 30%
    5千克 => 5
    500-600元，4.50分 => 500-600 | 4.50
    零下是-5度，9点-11点 => -5 | 9 | 11
    2015 年 4 月 14 日 => April 14, 2015
    一九九零年七月十七號 => July 17, 1990
    一九三三年和6月份 => 1933 | June
    6月3-5日 => June 3-5
    13月和3个月 => 13 | 3
    下午3点半 => 3:30 p.m.
    晚上12点，中午12点，凌晨1:05 => 12 a.m. | 12 p.m. | 1:05 a.m.
    8点15分和8点一刻 => 8:15 | 8:15
    09:00-23：00 => 09:00-23:00
    第22名，第113名 => 22nd | 113th
    千万别十分万一，七八十个，三十六计，二十个，六月，三分之一 =>
"""

FROM_ENGLISH = """
    3.5 billion and $2 million => 35亿 | $200万
    3 to 5 million => 300万 | 500万
    a million people => 100万
    Two hundred and fifty thousand => 25万
    one thousand two hundred and five => 1205
    THIRTY-FIVE => 35
    between two hundred and three hundred => 200 | 300
    1,234,567.80 or 007 => 1,234,567.80 | 007
    12 percent => 12%
    on June 3rd, 2020 => 2020年6月3日
    the 20th of January 2025 => 2025年1月20日
    Sept. 3-5 and in MAY 2020 => 9月3日至5日 | 2020年5月
    you may 3 times => 3
    at 3 p.m. or 12:15AM or 9 pm => 下午3点 | 凌晨12:15 | 晚上9点
    the 21st floor => 第21
    3/4 of 5km => 3/4 | 5km
    six cats, twenty-first, half a million, the 1990s =>
"""


@pytest.mark.parametrize(
    ("pair", "text", "expected"),
    [
        *(("zh-en", *case) for case in cases(FROM_CHINESE)),
        *(("en-zh", *case) for case in cases(FROM_ENGLISH)),
        ("de-en", "1.000,5 und 3,5", "1.000,5 | 3,5"),
        ("en-de", "1,000.5 on June 3", "1,000.5 | 3"),
        ("es-en", "1.000,5 y 3.5", "1,000.5 | 3.5"),
        ("en-it", "1,000.5 or 2 million", "1.000,5 | 2.000.000"),
        ("en-ja", "300 million at 12:30 pm", "3億 | 午後0:30"),
        ("ar-en", "٢٥ كتابا", "25"),
    ],
)
def test_quantities_are_translated_by_rule(pair, text, expected):
    assert " | ".join(span.text for span in spans(pair, text)) == expected


@pytest.mark.parametrize("pair", ["zh-en", "en-zh"])
def test_what_is_written_reads_back_as_the_same_value(pair):
    pick, numerals = random.Random(0).randrange, language(pair[:2]).numerals
    for _ in range(300):
        for value in (
            Number(Decimal(pick(1, 10 ** pick(1, 6)) * 10 ** pick(10))),
            Date(pick(1900, 2100), pick(1, 13), pick(1, 29)),
            Time(pick(24), pick(4) * 15, has_period=True),
        ):
            assert [span.value for span in spans(pair, numerals.write(value))] == [value]
