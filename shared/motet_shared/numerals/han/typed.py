"""Finds and writes numbers, dates and times in typed Chinese and Japanese."""

from collections.abc import Iterator
from decimal import Decimal
from typing import ClassVar

from motet_shared.numerals.base import Groups, Numerals, Rule, parse_ordinal, parse_percent
from motet_shared.numerals.digits import AMOUNT, CURRENCY, END, GAP, SIGN, START, parse_digits
from motet_shared.numerals.han.cardinals import parse_cardinal, spelled_digits
from motet_shared.numerals.values import Date, Number, Time

_DIGIT = "[一二两兩三四五六七八九]"
_NUMERAL = "[零〇一二两兩三四五六七八九十百千万萬亿億]"
_SCALE = "[万萬亿億]"
_FIRST = rf"(?<!{_NUMERAL}|[几幾数數]){START}"
_BELOW_100 = rf"(?:\d\d?|[二三四五]?十{_DIGIT}?|[零〇]?{_DIGIT})"
_YEAR = rf"(?P<year>\d{{4}}|[一二][零〇一二三四五六七八九]{{3}}){GAP}"
_GROUP = rf"(?:(?:[零〇]?{_DIGIT}[千百十]|十){{1,3}}+(?:[零〇]?{_DIGIT})?|[零〇]?{_DIGIT})"
_WORDS = (
    rf"{_FIRST}(?P<percent>百分之)?"
    rf"(?P<amount>{_GROUP}(?:[点點][零〇一二三四五六七八九]{{1,3}}(?={_SCALE}))?"
    rf"(?:[多余餘]?{_SCALE}{{1,2}}{_GROUP}?){{0,3}}+)(?!{_NUMERAL}|[几幾]|分之|[点點]{_NUMERAL})"
)
_IDIOMS = "(?![计計]|火急|(?<=八千)里)"

_MORNING = "凌晨|清晨|早上|早晨|上午|午前"
_EVENING = "傍晚|晚上|夜里|夜裡|夜裏"
_PERIOD = f"(?P<period>{_MORNING}|{_EVENING}|中午|下午|午後)"
_MINUTES = (
    rf"(?:(?P<half>半)|(?P<quarters>[一三])刻|{GAP}(?P<minute>{_BELOW_100}){GAP}分(?![钟鐘]))"
)


class HanNumerals(Numerals):
    cue = r"[\d十百千万萬亿億月年]"
    has_calendar = True
    has_decimal_comma = False
    hundred_million: ClassVar[str] = "亿"
    hour: ClassVar[str] = "点"
    noon: ClassVar[int] = 12
    """How the first hour of each half of the day is written: 12 or 0."""
    periods: ClassVar[dict[int, str]] = {0: "凌晨", 6: "上午", 12: "中午", 13: "下午", 18: "晚上"}
    """The parts of the day, by their first hour."""

    def calendar_rules(self) -> Iterator[Rule]:
        days = (
            rf"{GAP}(?P<day>{_BELOW_100})(?:[日号號]?[\-–~～至到](?P<last>{_BELOW_100}))?"
            rf"{GAP}[日号號]"
        )
        month = rf"(?P<month>{_BELOW_100}){GAP}月份?"
        yield Rule(_parse_date, "月", rf"{_FIRST}(?:{_YEAR}年{GAP})?{month}(?:{days})?")
        hour = rf"(?P<hour>\d\d?){GAP}[点點时時](?![间間])"
        clock = rf"(?P<hour>\d\d?)[:：](?P<minute>[0-5]\d){END}"
        bare = rf"(?P<minute>[0-5]\d){END}"
        yield Rule(
            _parse_time,
            r"\d\s?[点點时時:：]",
            rf"{_PERIOD}{GAP}(?:{clock}|{hour}(?:{_MINUTES}|{bare}|[钟鐘整])?)"
            rf"|{START}{hour}(?:{_MINUTES}|{bare})",
        )
        yield Rule(parse_ordinal, r"第\s?\d", rf"第{GAP}(?P<rank>\d{{1,9}}){END}(?!{_SCALE})")

    def number_rules(self) -> Iterator[Rule]:
        amount = rf"{CURRENCY}(?P<amount>{SIGN}?{START}{AMOUNT}"
        scale = rf"{GAP}[多余餘]?(?:[十百千]?{_SCALE}{{1,2}}|[百千](?![克米瓦卡帕赫焦伏升分]))"
        # The 3 of 3到5万 takes the scale too.
        upper = rf"{GAP}[\-–~～至到]{GAP}(?P<upper>{AMOUNT})(?P<scale>{scale})"
        rest = rf"(?:{AMOUNT}{scale}){{0,3}}(?:(?<={_SCALE}|千)\d{{1,4}}{END})?"
        yield Rule(
            _parse_amount,
            r"\d\s?[多余餘]?[十百千万萬亿億]",
            rf"{amount}{scale}{rest})|{amount})(?={upper})",
        )
        yield Rule(parse_percent, r"百分之\s?\d", rf"百分之{GAP}(?P<amount>{AMOUNT}){END}")
        yield Rule(_parse_year, "[一二][零〇八九]..年", rf"{_FIRST}(?!\d){_YEAR}(?=年)")
        yield Rule(_parse_large_words, "[十百千万萬亿億]", rf"(?<!第|分之){_WORDS}{_IDIOMS}")
        yield from super().number_rules()

    def loose_rules(self) -> Iterator[Rule]:
        yield Rule(_parse_amount, "", rf"(?<!星期|[周週]|礼拜|禮拜){_WORDS}")

    def _amount(self, amount: Decimal) -> str:
        for name, scale in ((self.hundred_million, 10**8), ("万", 10**4)):
            if amount >= scale and amount % (scale // 100) == 0:
                return self._amount(amount / scale) + name
        return f"{amount.normalize():f}"

    def _time(self, time: Time) -> str:
        period = [name for first, name in self.periods.items() if first <= time.hour][-1]
        minutes = f":{time.minute:02}" if time.minute else self.hour
        return f"{period}{time.hour % 12 or self.noon}{minutes}"

    def _date(self, date: Date) -> str:
        days = "至".join(f"{day}日" for day in (date.day, date.last_day) if day)
        return f"{f'{date.year}年' if date.year else ''}{date.month}月{days}"

    def _ordinal(self, rank: int) -> str:
        return f"第{rank}"


def _parse_date(found: Groups) -> Date | None:
    if not (found.keys() & {"year", "day"} or found["month"].isdecimal()):
        return None  # 六月 is an ordinary word
    parts = {key: int(parse_cardinal(text)) for key, text in found.items()}
    date = Date(parts.get("year"), parts["month"], parts.get("day"), parts.get("last"))
    return date if date.is_valid else None


def _parse_time(found: Groups) -> Time | None:
    hour, period = int(found["hour"]), found.get("period")
    minute, quarters = (int(parse_cardinal(found.get(key, ""))) for key in ("minute", "quarters"))
    minute += 15 * quarters + 30 * ("half" in found)
    if hour > 24 or minute > 59:
        return None
    if period and hour <= 12:
        is_night = period in _EVENING and (hour == 12 or hour < 4)
        is_early = is_night or (period in _MORNING and hour < 12) or period in ("凌晨", "午前")
        hour = hour % 12 + (0 if is_early or (period == "中午" and hour in (10, 11)) else 12)
    return Time(hour % 24 if period else hour, minute, has_period=bool(period))


def _parse_year(found: Groups) -> Number:
    digits = spelled_digits(found["year"])
    return Number(Decimal(digits), digits)


def _parse_amount(found: Groups) -> Number | None:
    if "upper" in found and parse_digits(found["amount"]) >= parse_digits(found["upper"]):
        return None
    text = found["amount"] + found.get("scale", "")
    suffix = "%" if "percent" in found else "+" * bool(set(text) & set("多余餘"))
    amount = parse_cardinal(text) * (-1 if text[0] == "-" else 1)
    return Number(amount, currency=found.get("currency", ""), suffix=suffix)


def _parse_large_words(found: Groups) -> Number | None:
    number = _parse_amount(found)
    return number if number and (number.suffix or not number.is_round) else None
