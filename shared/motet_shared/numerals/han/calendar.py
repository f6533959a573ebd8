"""Chinese and Japanese dates, clock times and ordinals."""

import re
from collections.abc import Iterator

from motet_shared.numerals.base import Groups, Rule
from motet_shared.numerals.digits import END, GAP
from motet_shared.numerals.han.amounts import (
    BELOW_100,
    DIGIT,
    FIRST,
    GROUP,
    MEASURE_WORD,
    NUMERAL,
    SCALE,
)
from motet_shared.numerals.han.cardinals import parse_cardinal
from motet_shared.numerals.values import Date, Number, Ordinal, Time

_YEAR = rf"(?P<year>\d{{4}}|[一二][零〇一二三四五六七八九]{{3}}){GAP}"

_MORNING = "凌晨|清晨|早上|早晨|上午|午前"
_EVENING = "傍晚|晚上|夜里|夜裡|夜裏|半夜|深夜"
_PERIOD = f"(?P<period>{_MORNING}|{_EVENING}|中午|下午|午後)"
# The numeral of a weekday may stand just before an hour.
_HOUR = (
    rf"(?:{FIRST}|(?<=(?:[周週]|星期|礼拜|禮拜)[一二三四五六]))(?<!第|[周週]|星期|礼拜|禮拜)"
    rf"(?P<hour>{BELOW_100}|零){GAP}(?P<mark>[点點]|[时時](?![间間候]))"
)
_SHORT = rf"差(?:(?P<short>{BELOW_100})分[钟鐘]?|(?P<short_quarter>[一1])刻)"
_MINUTES = (
    rf"(?:(?P<half>半)(?![会會刻点點个個小])[钟鐘]?|(?P<quarters>[一三13])刻|{_SHORT}"
    rf"|{GAP}[过過]?(?P<minute>{BELOW_100}){GAP}分(?![钟鐘之])"
    rf"|(?P<minute>[0-5]\d|[零〇]{DIGIT}|[二三四五]?十{DIGIT}?){END}"
    rf"(?!{NUMERAL}|[号號路楼樓折度]|{MEASURE_WORD}))"
)
_POINT = re.compile("[这這那哪有某每好早晚快慢多少]$")
"""Before 一点, these make it "a point" or "a little"."""
_A_LITTLE = re.compile("[儿兒点點事]|.{0,4}[也都][不没沒]")


def rules() -> Iterator[Rule]:
    days = rf"{GAP}(?P<day>{BELOW_100})(?:[日号號]?[\-–~～至到](?P<last>{BELOW_100}))?{GAP}[日号號]"
    month = rf"(?P<month>{BELOW_100}){GAP}月份?"
    yield Rule(_parse_date, "月", rf"{FIRST}(?:{_YEAR}年{GAP})?{month}(?:{days})?")
    clock = rf"(?P<hour>\d\d?)[:：](?P<minute>[0-5]\d){END}"
    other_end = rf"(?=[到至](?:{_PERIOD})?{BELOW_100}[点點])|(?<=[点點半分][到至]{BELOW_100}[点點])"
    yield Rule(
        _parse_time,
        rf"(?:\d|{NUMERAL})\s?[点點时時:：]",
        rf"(?:{_PERIOD}{GAP})?{_SHORT}到?{_HOUR}[钟鐘]?"
        rf"|{_PERIOD}{GAP}(?:{clock}|{_HOUR}(?:{_MINUTES}|[钟鐘整]|(?![多几幾])))"
        rf"|{_HOUR}(?:{_MINUTES}|(?<=[点點])(?:{other_end})[钟鐘]?)",
    )
    yield Rule(
        _parse_ordinal,
        rf"第\s?(?:\d|{DIGIT}[十百])",
        rf"第{GAP}(?:(?P<rank>\d{{1,9}}){END}|(?P<words>{GROUP})(?!{NUMERAL}))(?!{SCALE})",
    )
    yield Rule(_parse_ordinal, "[个個本每]月", rf"(?<=[个個本每]月)(?P<rank>{BELOW_100})[号號日]")


def loose_rules() -> Iterator[Rule]:
    yield Rule(_parse_time, "[点點]", rf"{_HOUR}[钟鐘整]?")


def _parse_date(found: Groups) -> Date | None:
    if not (found.keys() & {"year", "day"} or found["month"].isdecimal()):
        return None  # 六月 is an ordinary word
    year, day, last = (
        int(parse_cardinal(found[key])) if key in found else None for key in ("year", "day", "last")
    )
    date = Date(year, int(parse_cardinal(found["month"])), day, last)
    return date if date.is_valid else None


def _parse_time(found: Groups) -> Time | None:
    hour, minute, quarters, short = (
        int(parse_cardinal(found.get(key, ""))) for key in ("hour", "minute", "quarters", "short")
    )
    minute += 15 * quarters + 30 * ("half" in found)
    short += 15 * ("short_quarter" in found)
    if hour > 24 or max(minute, short) > 59 or _is_no_time(found, hour, minute):
        return None
    period = found.get("period")
    if period and hour <= 12:
        is_night = period in _EVENING and (hour in (0, 12) or hour < 5)
        is_early = is_night or (period in _MORNING and hour < 12) or period in ("凌晨", "午前")
        hour = hour % 12 + (0 if is_early or (period == "中午" and hour in (10, 11)) else 12)
    time = Time(hour % 24 if period else hour, minute, has_period=bool(period))
    return time.earlier(short) if short else time


def _is_no_time(found: Groups, hour: int, minute: int) -> bool:
    if found["hour"] == "一":
        if "period" in found:
            return not minute and bool(_A_LITTLE.match(found["after"]))
        if _POINT.search(found["before"]) or found["mark"] in "时時":
            return True
    if "period" in found or found["hour"].isdecimal():
        return False
    said = found.get("minute", "")
    is_score = len(said) == 1 and minute < 10 and hour <= 5  # 四点五分
    return is_score or (said == "十" and found["before"].endswith(("这", "這", "那", "有")))


def _parse_ordinal(found: Groups) -> Ordinal | None:
    rank = parse_cardinal(found.get("rank") or found["words"])
    return None if "words" in found and Number(rank).is_round else Ordinal(int(rank))
