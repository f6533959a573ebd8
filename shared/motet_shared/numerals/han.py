"""Chinese and Japanese numerals, which count in ten thousands, and their dates and times."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import ClassVar

from motet_shared.numerals.digits import (
    AMOUNT,
    CURRENCY,
    END,
    GAP,
    SIGN,
    START,
    Groups,
    Numerals,
    Rule,
    amount_of,
    is_round,
    rule,
    valid_date,
)
from motet_shared.numerals.values import Date, Number, Ordinal, Time

_DIGITS = dict(zip("零〇一二两兩三四五六七八九", "0012223456789", strict=True))
_UNITS = {"十": 10, "百": 100, "千": 1000}
_SCALES = dict.fromkeys("万萬", 10**4) | dict.fromkeys("亿億", 10**8)
_PIECE = re.compile(r"[\d,.]+|\S")

_DIGIT = "[一二两兩三四五六七八九]"
_NUMERAL = f"[{''.join([*_DIGITS, *_UNITS, *_SCALES])}]"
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
    """The number of the hour that begins each half of the day."""
    periods: ClassVar[tuple[tuple[int, str], ...]] = tuple(
        zip((0, 6, 12, 13, 18), ("凌晨", "上午", "中午", "下午", "晚上"), strict=True)
    )
    """The parts of the day, by their first hour."""

    def calendar_rules(self) -> Iterator[Rule]:
        days = (
            rf"{GAP}(?P<day>{_BELOW_100})(?:[日号號]?[\-–~～至到](?P<last>{_BELOW_100}))?"
            rf"{GAP}[日号號]"
        )
        month = rf"(?P<month>{_BELOW_100}){GAP}月份?"
        yield rule(_read_date, "月", rf"{_FIRST}(?:{_YEAR}年{GAP})?{month}(?:{days})?")
        hour = rf"(?P<hour>\d\d?){GAP}[点點时時](?![间間])"
        clock = rf"(?P<hour>\d\d?)[:：](?P<minute>[0-5]\d){END}"
        bare = rf"(?P<minute>[0-5]\d){END}"
        yield rule(
            _read_time,
            r"\d\s?[点點时時:：]",
            rf"{_PERIOD}{GAP}(?:{clock}|{hour}(?:{_MINUTES}|{bare}|[钟鐘整])?)"
            rf"|{START}{hour}(?:{_MINUTES}|{bare})",
        )
        yield rule(_read_ordinal, r"第\s?\d", rf"第{GAP}(?P<rank>\d{{1,9}}){END}(?!{_SCALE})")

    def number_rules(self) -> Iterator[Rule]:
        amount = rf"{CURRENCY}(?P<amount>{SIGN}?{START}{AMOUNT}"
        scale = rf"{GAP}[多余餘]?(?:[十百千]?{_SCALE}{{1,2}}|[百千](?![克米瓦卡帕赫焦伏升分]))"
        # The 3 of 3到5万 takes the scale too.
        upper = rf"{GAP}[\-–~～至到]{GAP}(?P<upper>{AMOUNT})(?P<scale>{scale})"
        rest = rf"(?:{AMOUNT}{scale}){{0,3}}(?:(?<={_SCALE}|千)\d{{1,4}}{END})?"
        yield rule(
            _read_amount,
            r"\d\s?[多余餘]?[十百千万萬亿億]",
            rf"{amount}{scale}{rest})|{amount})(?={upper})",
        )
        yield rule(_read_percent, r"百分之\s?\d", rf"百分之{GAP}(?P<amount>{AMOUNT}){END}")
        yield rule(_read_year, "[一二][零〇八九]..年", rf"{_FIRST}(?!\d){_YEAR}(?=年)")
        yield rule(_read_large_words, "[十百千万萬亿億]", rf"(?<!第|分之){_WORDS}{_IDIOMS}")
        yield from super().number_rules()

    def loose_rules(self) -> Iterator[Rule]:
        yield rule(_read_amount, "", rf"(?<!星期|[周週]|礼拜|禮拜){_WORDS}")

    def _amount(self, amount: Decimal) -> str:
        for name, scale in ((self.hundred_million, 10**8), ("万", 10**4)):
            if amount >= scale and amount % (scale // 100) == 0:
                return self._amount(amount / scale) + name
        return f"{amount.normalize():f}"

    def _time(self, time: Time) -> str:
        period = [name for first, name in self.periods if first <= time.hour][-1]
        minutes = f":{time.minute:02}" if time.minute else self.hour
        return f"{period}{time.hour % 12 or self.noon}{minutes}"

    def _date(self, date: Date) -> str:
        days = "至".join(f"{day}日" for day in (date.day, date.last_day) if day)
        return f"{f'{date.year}年' if date.year else ''}{date.month}月{days}"

    def _ordinal(self, rank: int) -> str:
        return f"第{rank}"


def _read_date(found: Groups) -> Date | None:
    if not (found.keys() & {"year", "day"} or found["month"].isdecimal()):
        return None  # 六月 is an ordinary word
    day, last = (int(_value_of(found[key])) if key in found else None for key in ("day", "last"))
    year = int(_spelled(found["year"])) if "year" in found else None
    return valid_date(year, int(_value_of(found["month"])), day, last)


def _read_time(found: Groups) -> Time | None:
    hour, period = int(found["hour"]), found.get("period")
    minute = int(_value_of(found.get("minute", "0")) + 15 * _value_of(found.get("quarters", "0")))
    minute += 30 * ("half" in found)
    if hour > 24 or minute > 59:
        return None
    if period and hour <= 12:
        is_night = period in _EVENING and (hour == 12 or hour < 4)
        is_early = is_night or (period in _MORNING and hour < 12) or period in ("凌晨", "午前")
        hour = hour % 12 + (0 if is_early or (period == "中午" and hour in (10, 11)) else 12)
    return Time(hour % 24 if period else hour, minute, has_period=bool(period))


def _read_ordinal(found: Groups) -> Ordinal:
    return Ordinal(int(found["rank"]))


def _read_year(found: Groups) -> Number:
    digits = _spelled(found["year"])
    return Number(Decimal(digits), digits)


def _read_percent(found: Groups) -> Number:
    return Number(amount_of(found["amount"]), found["amount"], suffix="%")


def _read_amount(found: Groups) -> Number | None:
    if "upper" in found and amount_of(found["amount"]) >= amount_of(found["upper"]):
        return None
    text = found["amount"] + found.get("scale", "")
    suffix = "%" if "percent" in found else "+" * bool(set(text) & set("多余餘"))
    amount = _value_of(text) * (-1 if text[0] == "-" else 1)
    return Number(amount, currency=found.get("currency", ""), suffix=suffix)


def _read_large_words(found: Groups) -> Number | None:
    number = _read_amount(found)
    return number if number and (number.suffix or not is_round(number.amount)) else None


def _spelled(digits: str) -> str:
    return "".join(_DIGITS.get(digit, digit) for digit in digits)


def _value_of(text: str) -> Decimal:
    """Of numerals, digits or both: 三万五千, 3.5亿, 1亿2000万, and 两万五, which is 25,000."""
    parts: list[Decimal] = []  # each is smaller than the one before
    pending, unit = "", 1
    for piece in _PIECE.findall(re.sub("[-多余餘]", "", re.sub("[点點]", ".", text))):
        if piece in _UNITS or piece in _SCALES:
            unit = _UNITS.get(piece) or _SCALES[piece]
            group = amount_of(pending or "0")
            while parts and parts[-1] < unit:
                group += parts.pop()
            parts.append((group or Decimal(not pending)) * unit)
            pending = ""
        else:
            pending += _spelled(piece)
    last = amount_of(pending or "0")
    return sum(parts, last * unit / 10 if parts and len(pending) == 1 else last)
