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
    花了35亿元 => 3.5 billion yuan
    有３．５萬人 => 35,000
    1亿2000万 => 120 million
    2万5 => 25,000
    两万五 => 25,000
    三万零五 => 30,005
    一百二十三万四千五百六十七 => 1,234,567
    三点五亿 => 350 million
    1.2万亿 => 1.2 trillion
    30多万 => more than 300,000
    3-5万 => 30,000-50,000
    3到5万 => 30,000 | 50,000
    从5000到2万 => 5000 | 20,000
    ¥35万 => ¥350,000
    ５０％和百分之三十 => 50% | 30%
    5千克 => 5 kg
    500-600元，4.50分 => 500-600 yuan | 4.50
    零下是-5度，9点-11点 => minus 5 degrees | 9 | 11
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
    千万别十分万一，三十六计，二十个，六月，三个人住两晚 =>
    两千零十二个学生 => 2012
    早餐是五十元，水两块钱 => 50 yuan | two yuan
    235块5，三块五，五毛 => 235.5 yuan | 3.5 yuan | 0.5 yuan
    十二元八角，九块九毛九 => 12.8 yuan | 9.99 yuan
    三块五一斤，两块一个 => 3.5 yuan | a jin | two yuan
    余额-50元，-5到5度 => -50 yuan | -5 to 5 degrees
    十块零五分 => 10.05 yuan
    人民币叁仟贰佰元整 => 3200 yuan
    100美元，五欧元，八千日元，65块港币 => $100 | five euros | 8000 yen | 65 Hong Kong dollars
    一百多块，两三百元，3到5万元 => more than 100 yuan | 200 or 300 yuan | 30,000 to 50,000 yuan
    能便宜三块吗 => three yuan
    一块蛋糕，两块肉，一块儿去，十元店，两块五花肉，切成十块，三元桥 =>
    五角大楼，三角形，一毛不拔，三毛的书，一波三折 =>
    打八折，8.5折，七五折优惠，半价，打对折 => 20% off | 15% off | 25% off | half price | half price
    一个半小时，两天半 => an hour and a half | two and a half days
    半年，三岁半 => half a year | three and a half years old
    两个多月，1小时20分钟，三刻钟 => more than two months | 1 hour and 20 minutes | 45 minutes
    三分之二，四分之一，千分之五 => two-thirds | one-quarter | 5/1000
    二十七八岁，三四天，七八十个 => 27 or 28 | three or four | 70 or 80
    十几个，二十多人，十来分钟 => more than ten | more than 20 | about ten
    一米八五，1米2 => 1.85 meters | 1.2 meters
    三十九度五，零下五度 => 39.5 degrees | minus 5 degrees
    重五斤，买两公斤苹果，500毫克，300km/h => five jin | two kilos of | 500 mg | 300 km/h
    等了半天，一度，半斤八两，上半年，一克拉，周一三五，一天多少钱 =>
    七点半，差十分八点，三点一刻，八点零五分，一点差五分 => 7:30 | 7:50 | 3:15 | 8:05 | 12:55
    下午三点，晚上十点四十，周五七点半 => 3 p.m. | 10:40 p.m. | 7:30
    快一点，这一点十分重要，晚上一点也不冷，一时半会，三点建议，评分四点五分 =>
    下个月九号，十三号窗口 => 9th | 13
    12点到2点半，下午两点到五点 => 12:00 to 2:30 | 2 p.m. to 5:00
    五月三号 => May 3
    3月15日至4月2日，上午九点到下午五点 => March 15 to April 2 | 9 a.m. to 5 p.m.
    电话138 0013 8000，卡号6222 0202 0001 2345 678 => 138 0013 8000 | 6222 0202 0001 2345 678
    三零五房间，分机号是幺二幺七，三六九等 => 305 | 1217
"""

FROM_ENGLISH = """
    3.5 billion and $2 million => 35亿 | 200万美元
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
    3/4 of 5km => 3/4 | 5公里
    six cats for two nights, the 1990s =>
    between one thousand and twelve hundred => 1200
    between two hundred and fifty and three hundred and ten => 250 | 310
    half a million, 150 000, two point five => 50万 | 15万 | 2.5
    50 cents, five dollars and fifty cents, £4.75 => 50美分 | 5.50美元 | 4.75英镑
    a fifty-yuan note, HK$90, ¥300 => 五十元 | 90港币 | ¥300
    RMB 20, $10,000 dollars => 20元 | 10000美元
    two or three hundred euros, 20-50 yuan => 200或300欧元 | 20-50元
    It is 20 pounds. => 20英镑
    It weighs 20 pounds and costs 30 pounds. => 20磅 | 30英镑
    two pounds of beef at five dollars a pound => 两磅 | 五美元
    -50 yuan and .5 kg => -50元 | .5公斤
    Replace $1 => $1
    not a penny, my two cents, on his own two feet, two degrees in law =>
    Coats are 20% off, or get fifteen percent off, or half price => 打八折 | 八五折优惠 | 半价
    an hour and a half, two and a half days, half an hour => 一个半小时 | 两天半 | 半小时
    2 hours and 30 minutes, a quarter of an hour => 2小时30分钟 | 十五分钟
    two-thirds, a third of them, three quarters of it => 三分之二 | 三分之一 | 四分之三
    a third time, for three quarters, one second =>
    6 feet 2, 5'11" => 6英尺2英寸 | 5英尺11英寸
    300 km/h, 2.5 ml, five mm => 300公里/小时 | 2.5毫升 | 五毫米
    minus 5 degrees, 38.5°C => 零下5度 | 38.5摄氏度
    at ten to eight, a quarter past six, half past seven, at 10 to 1 => 7:50 | 6:15 | 7:30 | 12:50
    seven thirty, at four in the morning, six fifteen p.m. => 7:30 | 凌晨4点 | 晚上6:15
    from five to ten p.m. => 晚上10点
    five to ten people won ten to eight, so take two in the morning =>
    it costs two fifty => 2.50
    room three oh five, room two fifteen, at three oh five => 305 | 215 | 3:05
    two twenty dollar bills => 二十美元
    the fifth of May, March third, the twenty-first floor => 5月5日 | 3月3日 | 第21
    the ninth floor, the twelfth row, the third door => 第9 | 第12
    take two ten minutes before bed, and pay half after two days =>
    I lost 50 pounds at the airport => 50英镑
    which one am I? you may first ask =>
    from March 15 to April 2, October 8 to 13 => 3月15日至4月2日 | 10月8日至13日
    call 07700 900461 or +86 138 0013 8000 => 07700 900461 | +86 138 0013 8000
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
